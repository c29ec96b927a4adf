// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: fields after a long double, in a packed struct, in bit-fields and
// after a vector lie where LLVM puts them, and are also reached by byte offset.
#include <stddef.h>
#include <stdio.h>
#define NI __attribute__((noinline))
typedef float three __attribute__((ext_vector_type(3)));
struct wide {
  long double x;
  char after;
  three v;
  char last;
};
struct __attribute__((packed)) tight {
  char c;
  int i;
  unsigned low : 3, mid : 21;
};
NI int after_wide(struct wide *w) {
  w->after = 1;
  w->last = 2;
  ((char *)w)[10] = 3;
  ((char *)w)[offsetof(struct wide, after)] += 10;
  ((char *)w)[offsetof(struct wide, last)] += 20;
  return w->after * 100 + w->last;
}
NI int in_tight(struct tight *t) {
  t->i = 0x01020304;
  t->low = 5;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  t->mid = 0x12345;
  ((char *)t)[1] = 9;
  ((char *)t)[6] = 7;
  return t->i + t->low + t->mid;
}

// Safe: the byte that is written lies in the padding of the long double.
struct plain {
  long double x;
  char after;
};
NI int other_bytes(struct plain *p, char v) {
  p->after = v;
  ((char *)p)[10] = 3;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return ((char *)p)[offsetof(struct plain, after)];
}

int main(void) {
  printf("%d\n", other_bytes(&(struct plain){0}, 1));

  struct wide w = {0};
  struct tight t = {0};
  printf("%d %d\n", after_wide(&w), in_tight(&t));
}
