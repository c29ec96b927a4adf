// Two equal calls differ if the rounding mode changes between them.
// RUN: %with-each-compiler '$CC -O2 $SRC -lm && ./a.out'
// CHECK: 1

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
static double divide(double a, double b) { return a / b; }
struct ops {
  double (*fn)(double, double);
  int n;
};
__attribute__((noinline)) static struct ops *make(int n) {
  struct ops *o = malloc(sizeof *o);
  o->fn = divide;
  o->n = n;
  return o;
}
int main(int c, char **v) {
  struct ops *o = make(c);
  fesetround(FE_UPWARD);
  double a = o->fn(c, 3);
  fesetround(FE_DOWNWARD);
  double b = o->fn(c, 3);
  printf("%d\n", a > b);
}
