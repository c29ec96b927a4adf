// AddressSanitizer still reports a use after free whose value is known.
// RUN: %with-each-compiler '$CC -O2 -fsanitize=address $SRC && { ./a.out 2>&1 | grep -c "ERROR.*heap-use-after-free"; }'
// CHECK: 1

#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
NOINLINE static void set(int *p) { *p = 42; }
NOINLINE static void release(int *p) { free(p); }
int main(void) {
  int *p = malloc(sizeof *p);
  set(p);
  release(p);
  printf("%d\n", *p);
}
