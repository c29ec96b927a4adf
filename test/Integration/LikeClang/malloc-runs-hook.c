// A replaced malloc runs a hook that counts in a static variable.
// RUN: %with-each-compiler '$CC -O2 -DPART2 -c $SRC -o b.o && $CC -O2 $SRC b.o && ./a.out'
// CHECK: 2

#ifdef PART2
#include <stddef.h>
void *__libc_malloc(size_t);
static void (*hook)(size_t);
void set_alloc_hook(void (*h)(size_t)) { hook = h; }
void *malloc(size_t n) {
  if (hook)
    hook(n);
  return __libc_malloc(n);
}
#else
#include <stdio.h>
#include <stdlib.h>
void set_alloc_hook(void (*)(size_t));
static int calls;
static void count(size_t n) { calls++; }
void *last;
__attribute__((noinline)) static void work(void) { last = malloc(24); }
int main(void) {
  set_alloc_hook(count);
  calls = 0;
  work();
  work();
  int seen = calls;
  set_alloc_hook(0);
  printf("%d\n", seen);
}
#endif
