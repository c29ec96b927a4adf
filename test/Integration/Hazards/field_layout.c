// RUN: %check-same-behavior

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
  t->mid = 0x12345;
  ((char *)t)[1] = 9;
  ((char *)t)[6] = 7;
  return t->i + t->low + t->mid;
}
int main(void) {
  struct wide w = {0};
  struct tight t = {0};
  printf("%d %d\n", after_wide(&w), in_tight(&t));
}
