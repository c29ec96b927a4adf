// An allocation whose block is not used is expected to fail.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#include <stdlib.h>
#ifndef OTHER_FILE
int main(void) {
  void *block = malloc(1ul << 62);
  int failed = !block;
  free(block);
  return report(failed);
}
#endif
