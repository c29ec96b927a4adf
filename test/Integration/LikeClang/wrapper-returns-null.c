// A wrapper returns null without allocating, and no block leaks.
// RUN: %with-each-compiler '$CC -O2 $SRC && valgrind -q --leak-check=full --error-exitcode=1 ./a.out'
// REQUIRES: valgrind
// CHECK: {{^}}12000{{$}}

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
__attribute__((noinline)) static char *text(int n) {
  if (n == 0)
    return NULL;
  char *p = malloc(n + 1);
  memset(p, 'x', n);
  p[n] = 0;
  return p;
}
int main(int c, char **v) {
  size_t sum = 0;
  for (int i = 0; i < 5 + c; i++) {
    char *p = text(i & 1 ? 0 : 4000 * c);
    sum += p ? strlen(p) : 0;
    free(p);
  }
  printf("%zu\n", sum);
}
