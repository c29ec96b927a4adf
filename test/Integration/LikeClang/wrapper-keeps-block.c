// A wrapper returns null, but has put its block on a list.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: {{^}}9420{{$}}

#include <stdio.h>
#include <stdlib.h>
struct node {
  struct node *next;
  int v;
};
/* Keeps even values in the list; hands odd ones to the caller. */
__attribute__((noinline)) static struct node *make(struct node **list, int v) {
  struct node *n = malloc(sizeof *n);
  n->v = v;
  if (v & 1)
    return n;
  n->next = *list;
  *list = n;
  return NULL;
}
__attribute__((noinline)) static int run(int count) {
  struct node *list = NULL;
  int sum = 0;
  for (int i = 0; i < count; i++) {
    struct node *n = make(&list, i);
    if (n) {
      sum += n->v;
      free(n);
    }
  }
  for (int i = 0; list && i < 3; i++) {
    struct node *n = list;
    sum = sum * 10 + n->v;
    list = n->next;
    free(n);
  }
  return sum;
}
int main(int c, char **v) { printf("%d\n", run(5 + c)); }
