// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a cycle with two entries has no dominating header, so natural-loop
// analysis misses it. Each entry brings a different memory state, and a pointer
// defined in the cycle changes between visits.
#include <stdio.h>
static int cell, slots[8];
static volatile int zero = 0, five = 5;
__attribute__((noinline)) static int walk(int side, int n) {
  int sum = 0, i = 0, *p = slots;
  cell = 1;
  if (side) {
    cell = 2;
    goto second;
  }
first:
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  sum += cell;
  cell += 3;
  p = &slots[i];
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  sum += *p;
second:
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  sum = sum * 2 + cell;
  *p = sum;
  if (++i < n)
    goto first;
  return sum + slots[1];
}
int main(void) {
  int a = walk(zero, five), b = walk(!zero, five);
  printf("%d %d %d %d\n", a, b, cell, slots[3]);
}
