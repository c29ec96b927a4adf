// RUN: %check-same-behavior
// RUN: %check-rewrites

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

// Safe: neither qsort nor the callback can reach this local.
static int compare_numbers(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b;
}
static int out_of_reach(int *own, int v) {
  int numbers[] = {3, 1, 2};
  *own = v;
  qsort(numbers, three, sizeof numbers[0], compare_numbers);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = *own;
  return kept + numbers[0];
}

int main(void) {
  printf("%d\n", out_of_reach(&(int){0}, 4));

  int x = 1, y = 2, z = 3;
  int *v[3];
  v[0] = &x;
  v[1] = &y;
  v[2] = &z;
  calls = 0;
  direction = -1;
  qsort(v, three, sizeof v[0], compare);
  direction = 1;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int called = calls > 0;
  z = 30;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  *v[0] += 5;
  printf("%d %d %d %d\n", called, x, y, z);
}
