// Each iteration reads as a float what the one before wrote as an int.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#ifndef OTHER_FILE
static volatile int length = 64;
NOINLINE void shift(int *to, const float *from, int n) {
  for (int i = 0; i < n; i++)
    to[i] = from[i] != 0 ? 0x3f800000 : 0;
}
int main(void) {
  static int cells[65] = {0x3f800000};
  shift(cells + 1, (float *)cells, length);
  return report(cells[64] != 0);
}
#endif
