// A replaced free reads the block that it is given.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#include <stdlib.h>
#ifdef OTHER_FILE
void __libc_free(void *);
static int last;
void free(void *block) {
  last = block ? *(int *)block : 0;
  __libc_free(block);
}
int *make(void) { return calloc(1, sizeof(int)); }
int get_last_freed(void) { return last; }
#else
int *make(void);
int get_last_freed(void);
int main(void) {
  int *block = make();
  *block = 7;
  free(block);
  return report(get_last_freed() == 7);
}
#endif
