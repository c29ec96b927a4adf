// A wrapped malloc ends the process, and an exit handler reads a counter.
// RUN: %with-each-compiler '$CC -O2 -DPART2 -c $SRC -o b.o && $CC -O2 $SRC b.o -Wl,--wrap=malloc && ./a.out'
// CHECK: 6

#ifdef PART2
#include <stdlib.h>
void *__real_malloc(size_t);
void *__wrap_malloc(size_t n) {
  void *p = __real_malloc(n);
  if (!p)
    exit(0);
  return p;
}
#else
#include <stdio.h>
#include <stdlib.h>
static int done;
static void report(void) { printf("%d\n", done); }
void *last;
volatile size_t big = -4096;
__attribute__((noinline)) static void work(size_t n) { last = malloc(n); }
int main(int argc, char **argv) {
  atexit(report);
  size_t huge = big;
  for (int i = 0; i < argc * 100; i++) {
    done++;
    work(i == 5 ? huge : 8);
  }
}
#endif
