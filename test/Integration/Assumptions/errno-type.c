// The program reads errno as part of a wider value.
// RUN: %breaks-with-clang -lm

#include "Inputs/verdict.h"
#include <errno.h>
#include <math.h>
#ifndef OTHER_FILE
typedef long unaligned_long __attribute__((aligned(4)));
static volatile double negative = -1, result;
NOINLINE int changes(unaligned_long *cell) {
  long before = *cell;
  result = log(negative);
  return *cell != before;
}
int main(void) {
  errno = 0;
  return report(changes((unaligned_long *)&errno));
}
#endif
