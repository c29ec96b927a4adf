// RUN: %check-like-clang -ffp-model=strict

#include <fenv.h>
#include <stdio.h>
int main(void) {
  fesetround(FE_UPWARD);
  double a = 1, b = 3;
  double c = a / b;
  fesetround(FE_TONEAREST);
  printf("%a\n", c);
}
