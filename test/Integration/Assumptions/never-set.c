// A new block is expected to hold what an earlier one did.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#include <stdlib.h>
#ifdef OTHER_FILE
void leave_mark(void) {
  int *block = malloc(64);
  block[8] = 12345;
  free(block);
}
int has_mark(int value) { return value == 12345; }
#else
void leave_mark(void);
int has_mark(int);
int main(void) {
  leave_mark();
  int *block = malloc(64);
  return report(has_mark(block[8]));
}
#endif
