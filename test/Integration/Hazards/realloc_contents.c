// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: realloc reads the old block and carries its pointers over; calloc
// zeroes memory that was just freed.
#include <stdio.h>
#include <stdlib.h>
static volatile size_t big = 1 << 20;
int main(void) {
  int x = 1;
  int **v = malloc(sizeof *v);
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  v[0] = &x;
  v = realloc(v, big);
  x = 2;
  *v[0] += 10;
  long *old = malloc(64);
  // SAFE-DAG: line [[@LINE+1]]: Unread
  old[5] = 99;
  free(old);
  long *fresh = calloc(8, 8);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  long zero = fresh[5];
  fresh[5] = 4;
  printf("%d %ld %ld %d\n", x, zero, fresh[5], malloc(big << 43) == NULL);
}
