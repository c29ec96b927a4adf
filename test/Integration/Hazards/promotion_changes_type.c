// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: allocated storage changes its type inside a loop. A location that is
// kept in a register must not be written back over what has taken its place.
#include <stdio.h>
#include <stdlib.h>
static volatile int five = 5;
static volatile long zero;
__attribute__((noinline)) static int reuse(int *whole, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    // UNSAFE-NOT: line [[@LINE+1]]: Promoted
    *whole = i;
    sum += *whole;
    ((float *)whole)[zero] = 0.5f + i;
  }
  return sum;
}

// Safe: the float goes to another object.
__attribute__((noinline)) static int apart(int *whole, float *real, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    // SAFE-DAG: line [[@LINE+1]]: Promoted
    *whole = i;
    sum += *whole;
    real[zero] = 0.5f + i;
  }
  return sum;
}

int main(void) {
  int own = 0;
  float reals[2] = {0};
  int own_sum = apart(&own, reals, five);
  printf("%g %d %d\n", reals[0], own, own_sum);

  void *storage = calloc(2, 4);
  int sum = reuse(storage, five);
  printf("%g %d\n", *(float *)storage, sum);
}
