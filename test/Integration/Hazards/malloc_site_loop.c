// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: one malloc site makes many objects, so equal singleton points-to sets
// are not must-alias: no strong update, no forwarding, and freeing one object
// does not kill stores to another.
#include <stdio.h>
#include <stdlib.h>
static volatile int rounds = 4;
__attribute__((noinline)) static int *make(void) {
  int *p = malloc(sizeof *p);
  if (!p)
    abort();
  return p;
}
int main(void) {
  int *prev = NULL, sum = 0;
  for (int i = 0, n = rounds; i < n; i++) {
    int *cur = malloc(sizeof *cur);
    if (!cur)
      abort();
    // UNSAFE-NOT: line [[@LINE+1]]: Unread
    *cur = i + 1;
    if (prev) {
      // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
      sum = sum * 10 + *prev;
      // SAFE-DAG: line [[@LINE+1]]: Unread by mem-eliminate-dead-stores
      *prev = 9;
      free(prev);
    }
    prev = cur;
  }
  int *a = make(), *b = make();
  *a = 5;
  *b = 6;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int first = *a;
  *a = 7;
  free(b);
  printf("%d %d %d %d\n", sum, *prev, first, *a);
  free(a);
  free(prev);
}
