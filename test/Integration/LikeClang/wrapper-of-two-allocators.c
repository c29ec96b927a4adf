// A wrapper returns blocks of two allocators, which a loop frees.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: {{^}}12000{{$}}

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
__attribute__((noinline)) static char *text(int n) {
  if (n == 0)
    return strdup("");
  char *p = malloc(n + 1);
  memset(p, 'x', n);
  p[n] = 0;
  return p;
}
int main(int c, char **v) {
  size_t sum = 0;
  for (int i = 0; i < 5 + c; i++) {
    char *p = text(i & 1 ? 0 : 4000 * c);
    sum += strlen(p);
    free(p);
  }
  printf("%zu\n", sum);
}
