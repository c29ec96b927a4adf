// RUN: %check-same-behavior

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
int main(void) {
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
  int b = r.b;
  memset(&r, 0, span);
  printf("%u %d %d %d\n", s, b, r.a, r.c);
}
