// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a store gives allocated storage a new type. So two stores of
// different types may hit the same bytes, and must stay in order.
#include <stdio.h>
#include <stdlib.h>
static volatile int five = 5;
__attribute__((noinline)) int reuse(int *whole, float *real, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    // UNSAFE-NOT: line [[@LINE+1]]: Promoted
    *whole = i;
    sum += *whole;
    real[i & 1] = 0.5f + i;
  }
  return sum;
}

// Safe: its only call passes two objects.
__attribute__((noinline)) static int apart(int *whole, float *real, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    // SAFE-DAG: line [[@LINE+1]]: Promoted
    *whole = i;
    sum += *whole;
    real[i & 1] = 0.5f + i;
  }
  return sum;
}

int main(void) {
  int own = 0;
  float reals[2] = {0};
  int own_sum = apart(&own, reals, five);
  printf("%d %d %g\n", own_sum, own, reals[0]);

  void *storage = calloc(2, 4);
  int sum = reuse(storage, storage, five);
  printf("%d %g\n", sum, *(float *)storage);
}
