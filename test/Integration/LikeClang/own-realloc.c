// The library's reallocarray calls the program's own realloc.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: 2

#include <stdio.h>
#include <stdlib.h>
void *__libc_realloc(void *, size_t);
static int calls;
void *realloc(void *p, size_t n) {
  calls++;
  return __libc_realloc(p, n);
}
void *last;
__attribute__((noinline)) static void grow(size_t n) {
  last = reallocarray(last, n, 8);
}
int main(void) {
  calls = 0;
  grow(10);
  grow(20);
  printf("%d\n", calls);
}
