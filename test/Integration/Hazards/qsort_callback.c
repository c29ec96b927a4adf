// RUN: %check-same-behavior

// Hazard: qsort calls back into this file (reading and writing non-escaping
// statics) and permutes the pointers held in the array, so slot 0 points
// somewhere new afterwards.
#include <stdio.h>
#include <stdlib.h>
static int direction, calls;
static volatile int three = 3;
static int compare(const void *a, const void *b) {
  calls++;
  return direction * (**(int *const *)a - **(int *const *)b);
}
int main(void) {
  int x = 1, y = 2, z = 3;
  int *v[3];
  v[0] = &x;
  v[1] = &y;
  v[2] = &z;
  calls = 0;
  direction = -1;
  qsort(v, three, sizeof v[0], compare);
  direction = 1;
  int called = calls > 0;
  z = 30;
  *v[0] += 5;
  printf("%d %d %d %d\n", called, x, y, z);
}
