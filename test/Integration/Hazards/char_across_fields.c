// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a char pointer to offset 0 (the same IR value as the first field)
// walks over later fields; a variable offset or a memset length can land in any
// field.
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#define NI __attribute__((noinline))
struct rec {
  unsigned char name[4];
  int a;
  short b, c;
};
static volatile size_t where = offsetof(struct rec, b),
                       span = offsetof(struct rec, b);
NI static unsigned checksum(const unsigned char *p, const unsigned char *end) {
  unsigned s = 0;
  while (p != end)
    s += *p++;
  return s;
}

// Safe: the offset and the length are constants, and miss the field.
NI int known_offsets(struct rec *r, short v) {
  r->b = v;
  *(short *)((char *)r + offsetof(struct rec, c)) = 61;
  memset(r, 0, offsetof(struct rec, b));
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return r->b;
}

int main(void) {
  printf("%d\n", known_offsets(&(struct rec){0}, 60));

  struct rec r;
  memset(&r, 0, sizeof r);
  r.a = 5;
  r.b = 6;
  r.c = 7;
  unsigned s = checksum((unsigned char *)&r, (unsigned char *)(&r + 1));
  r.a = 50;
  r.b = 60;
  r.c = 70;
  *(short *)((char *)&r + where) = 61;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int b = r.b;
  memset(&r, 0, span);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%u %d %d %d\n", s, b, r.a, r.c);
}
