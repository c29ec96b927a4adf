// LLVM puts one pointer in the place of another that compares equal, so neither
// may be noalias.
// RUN: %with-each-compiler '$CC -O2 -flto -DPART2 -c $SRC -o b.o && $CC -O2 -flto $SRC b.o && ./a.out'
// CHECK: 2 1 1

#include <stdio.h>
extern long hits;
int mark(int *p, int *special, int i);
#ifdef PART2
long hits;
__attribute__((noinline)) int mark(int *p, int *special, int i) {
  *p = 1;
  if (p == special)
    *p = 2, hits++;
  return p[i];
}
#else
int first, second;
int main(void) {
  int a = mark(&first, &first, 0), b = mark(&second, &first, 0);
  printf("%d %d %ld\n", a, b, hits);
}
#endif
