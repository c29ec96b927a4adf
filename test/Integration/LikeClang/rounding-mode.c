// Two equal conversions differ if the rounding mode changes between them.
// RUN: %with-each-compiler '$CC -O2 -frounding-math $SRC -lm && ./a.out'
// CHECK: 1

#include <fenv.h>
#include <stdio.h>
static volatile double tenth = 0.1;
int main(void) {
  double value = tenth;
  fesetround(FE_DOWNWARD);
  float below = value;
  fesetround(FE_UPWARD);
  float above = value;
  printf("%d\n", below < above);
}
