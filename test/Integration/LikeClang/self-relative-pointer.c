// An offset from a field to another object stands for a pointer.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: 2

#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
struct relative {
  long offset;
};
NOINLINE static void point(struct relative *r, int *to) {
  r->offset = (char *)to - (char *)r;
}
NOINLINE static int *follow(struct relative *r) {
  return (int *)((char *)r + r->offset);
}
int main(void) {
  struct relative *r = malloc(sizeof *r);
  int *value = malloc(sizeof *value);
  point(r, value);
  *value = 1;
  *follow(r) = 2;
  printf("%d\n", *value);
}
