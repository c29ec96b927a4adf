// RUN: %check-same-behavior -g
// RUN: %check-rewrites

// Hazard: debug info describes slots and loads that go away.
#include <stdio.h>
#include <stdlib.h>
static volatile int three = 3;
__attribute__((noinline)) static int work(int *p, int n) {
  // SAFE-DAG: line [[@LINE+1]]: Constant
  int unused = p[1], scratch[4];
  // SAFE-DAG: line [[@LINE+1]]: Unread
  int *block = malloc(16);
  // SAFE-DAG: line [[@LINE+1]]: Unread
  scratch[n] = block[0] = 1;
  free(block);
  for (int i = 0, idle = 0; i < n; i++, idle += p[2])
    *p += i;
  return *p;
}
int main(void) {
  int v[3] = {1, 2, 3};
  printf("%d\n", work(v, three));
}
