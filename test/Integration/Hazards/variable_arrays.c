// RUN: %check-same-behavior

// Hazard: each iteration has its own array at the same address, and alloca()
// keeps every iteration's alive.
#include <alloca.h>
#include <stdio.h>
static volatile int four = 4;
int main(void) {
  int sum = 0, *previous = NULL;
  for (int n = 1; n <= four; n++) {
    int v[n];
    for (int i = 0; i < n; i++)
      v[i] = n * i + 1;
    sum += v[0] + v[n - 1];
  }
  for (int n = 1; n <= four; n++) {
    int *cell = alloca(sizeof *cell);
    *cell = n;
    if (previous)
      sum = sum * 10 + *previous;
    previous = cell;
  }
  printf("%d\n", sum);
}
