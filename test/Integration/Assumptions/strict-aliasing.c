// An int is overwritten through a pointer to float.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#ifndef OTHER_FILE
NOINLINE int set(int *a, float *b) {
  *a = 1;
  *b = 0;
  return *a;
}
int main(void) {
  int x;
  return report(set(&x, (float *)&x) == 0);
}
#endif
