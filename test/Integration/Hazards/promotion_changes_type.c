// RUN: %check-same-behavior

// Hazard: allocated storage changes its type inside a loop. A location that is
// kept in a register must not be written back over what has taken its place.
#include <stdio.h>
#include <stdlib.h>
static volatile int five = 5;
static volatile long zero;
__attribute__((noinline)) static int reuse(int *whole, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    *whole = i;
    sum += *whole;
    ((float *)whole)[zero] = 0.5f + i;
  }
  return sum;
}
int main(void) {
  void *storage = calloc(2, 4);
  int sum = reuse(storage, five);
  printf("%g %d\n", *(float *)storage, sum);
}
