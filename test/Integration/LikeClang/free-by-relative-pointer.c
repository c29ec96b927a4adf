// A self-relative pointer frees another object than the one that holds it.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: {{^}}0{{$}}

#include <stdio.h>
#include <stdlib.h>
struct H {
  long rel;
  int open;
};
__attribute__((noinline)) void shut(struct H *h) {
  h->open = 0;
  free((char *)h + h->rel);
}
int main(void) {
  struct H *volatile h = malloc(sizeof *h);
  char *volatile d = malloc(100);
  h->rel = d - (char *)h;
  h->open = 1;
  shut(h);
  printf("%d\n", h->open);
}
