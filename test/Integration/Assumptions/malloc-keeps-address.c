// A replaced malloc keeps the address of its block, and reads the block.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#include <stdlib.h>
#ifdef OTHER_FILE
void *__libc_malloc(size_t);
static int *last;
void *malloc(size_t size) { return last = __libc_malloc(size); }
int read_last_block(void) { return last ? *last : 0; }
#else
int read_last_block(void);
int main(void) {
  int *block = malloc(sizeof *block);
  *block = 7;
  return report(read_last_block() == 7);
}
#endif
