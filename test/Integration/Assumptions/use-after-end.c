// A freed block is read after malloc has given it out again.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#include <stdlib.h>
#ifdef OTHER_FILE
void keep(int *block) {}
#else
void keep(int *);
int main(void) {
  int *first = malloc(sizeof *first);
  keep(first);
  free(first);
  int *second = malloc(sizeof *second);
  *first = 1;
  *second = 2;
  return report(*first == 2);
}
#endif
