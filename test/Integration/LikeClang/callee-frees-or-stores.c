// A callee frees its block in one call, and hands it out in another.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: {{^}}9{{$}}

#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) static void *xmalloc(size_t n) {
  void *p = malloc(n);
  if (!p)
    abort();
  return p;
}
__attribute__((noinline)) static int parse(int k, int **out) {
  int *p = xmalloc(32);
  for (int i = 0; i < 8; i++)
    p[i] = k + i;
  int r = p[k & 7];
  if (out)
    *out = p;
  else
    free(p);
  return r;
}
__attribute__((noinline)) static int run(int k) {
  int *x;
  int r = parse(k, NULL);
  r += parse(k + 1, &x);
  r += x[k];
  free(x);
  return r;
}
int main(int c, char **v) { printf("%d\n", run(c)); }
