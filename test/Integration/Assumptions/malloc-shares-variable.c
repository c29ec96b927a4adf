// A replaced malloc counts its calls in a variable that its caller reads.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#include <stdlib.h>
#ifdef OTHER_FILE
void *__libc_malloc(size_t);
long calls;
void *malloc(size_t size) {
  calls++;
  return __libc_malloc(size);
}
#else
extern long calls;
static void *volatile kept;
int main(void) {
  calls = 0;
  kept = malloc(8);
  return report(calls == 1);
}
#endif
