#include <stdio.h>

#ifndef LINKAGE
#define LINKAGE static
#endif

static int these[8], those[8];
LINKAGE int *p, *q;

// LLVM alone keeps the second load, since it cannot tell where `p` points.
__attribute__((noinline)) static int readTwice(void) {
  int before = *p;
  *q = 7;
  return before + *p;
}

int main(int count, char **words) {
  p = &these[count];
  q = &those[count];
  *p = count;
  int sum = readTwice();
  printf("%d %d\n", sum, *q);
  return 0;
}
