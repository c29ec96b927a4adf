// RUN: %check-same-behavior

// Hazard: a store gives allocated storage a new type. So two stores of
// different types may hit the same bytes, and must stay in order.
#include <stdio.h>
#include <stdlib.h>
static volatile int five = 5;
__attribute__((noinline)) int reuse(int *whole, float *real, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    *whole = i;
    sum += *whole;
    real[i & 1] = 0.5f + i;
  }
  return sum;
}
int main(void) {
  void *storage = calloc(2, 4);
  int sum = reuse(storage, storage, five);
  printf("%d %g\n", sum, *(float *)storage);
}
