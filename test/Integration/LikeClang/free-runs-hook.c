// A replaced free runs a hook that counts in a static variable.
// RUN: %with-each-compiler '$CC -O2 -DPART2 -c $SRC -o b.o && $CC -O2 $SRC b.o && ./a.out'
// CHECK: 1

#ifdef PART2
void __libc_free(void *);
static void (*hook)(void *);
void set_free_hook(void (*h)(void *)) { hook = h; }
void free(void *p) {
  if (hook)
    hook(p);
  __libc_free(p);
}
#else
#include <stdio.h>
#include <stdlib.h>
void set_free_hook(void (*)(void *));
static int calls;
static void count(void *p) { calls++; }
char *last;
__attribute__((noinline)) static void drop(void) {
  free(last);
  last = 0;
}
int main(void) {
  last = malloc(8);
  set_free_hook(count);
  calls = 0;
  drop();
  int seen = calls;
  set_free_hook(0);
  printf("%d\n", seen);
}
#endif
