// An exported wrapper calls an exported function on a private object.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: {{^}}1{{$}}

#include <stdio.h>
#include <stdlib.h>
#define N __attribute__((noinline))
N long *set(long *p) {
  *p = 1;
  return 0;
}
N long *make(long *p) { return malloc(8); }
N long *apply(long *(*f)(long *), long *p) { return f(p); }
int main(void) {
  long x = 7, y = 7;
  free(apply(make, &y));
  x = 8;
  apply(set, &x);
  printf("%ld\n", x);
}
