// A signed addition is expected to wrap.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#ifndef OTHER_FILE
static volatile int largest = __INT_MAX__;
int main(void) {
  int x = largest;
  return report(x + 1 < x);
}
#endif
