// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: each iteration has its own array at the same address, and alloca()
// keeps every iteration's alive.
#include <alloca.h>
#include <stdio.h>
static volatile int four = 4;

// Safe: each cell is used only in the iteration that makes it.
static int same_iteration(int count) {
  int sum = 0;
  for (int n = 1; n <= count; n++) {
    int *cell = alloca(sizeof *cell);
    // SAFE-DAG: line [[@LINE+1]]: Unread
    *cell = n;
    // SAFE-DAG: line [[@LINE+1]]: Forwarded
    sum = sum * 10 + *cell;
  }
  return sum;
}

int main(void) {
  printf("%d\n", same_iteration(four));

  int sum = 0, *previous = NULL;
  for (int n = 1; n <= four; n++) {
    int v[n];
    for (int i = 0; i < n; i++)
      v[i] = n * i + 1;
    sum += v[0] + v[n - 1];
  }
  for (int n = 1; n <= four; n++) {
    int *cell = alloca(sizeof *cell);
    // UNSAFE-NOT: line [[@LINE+1]]: Unread
    *cell = n;
    if (previous)
      // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
      sum = sum * 10 + *previous;
    previous = cell;
  }
  printf("%d\n", sum);
}
