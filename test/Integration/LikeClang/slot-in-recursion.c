// The link must not inline a block that has moved to the stack into a
// recursion.
// RUN: %with-each-compiler '$CC -O2 -flto -DPART2 -c $SRC -o b.o && $CC -O2 -flto $SRC b.o && ./a.out'
// A limit on the size of frames keeps the block on the heap.
// RUN: mem-cc -O2 -Werror -Wframe-larger-than=256 -DPART2 -c %s -o %t.o
// CHECK: 850851984

#ifdef PART2
#include <stdlib.h>
int leaf(int n) {
  int *t = malloc(512);
  for (int i = 0; i < 128; i++)
    t[i] = i ^ n;
  int r = t[t[n & 127] & 127];
  free(t);
  return r;
}
#else
#include <stdio.h>
int leaf(int);
static unsigned walk(int n) {
  if (!n)
    return 0;
  unsigned r = walk(n - 1);
  return r * 3 + leaf(n + (r & 1));
}
int main(int c, char **v) { printf("%u\n", walk(50000 * c)); }
#endif
