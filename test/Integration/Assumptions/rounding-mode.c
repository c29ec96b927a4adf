// One quotient is expected to differ under two rounding modes.
// RUN: %breaks-with-clang -lm

#include "Inputs/verdict.h"
#include <fenv.h>
#ifndef OTHER_FILE
static volatile double one = 1;
int main(void) {
  double value = one;
  fesetround(FE_UPWARD);
  double above = value / 3;
  fesetround(FE_DOWNWARD);
  double below = value / 3;
  return report(below < above);
}
#endif
