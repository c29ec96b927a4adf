// Two restrict arguments are one address.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#ifndef OTHER_FILE
NOINLINE int set(int *restrict a, int *restrict b) {
  *a = 1;
  *b = 2;
  return *a;
}
int main(void) {
  int x;
  return report(set(&x, &x) == 2);
}
#endif
