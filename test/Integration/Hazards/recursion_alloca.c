// RUN: %check-same-behavior %S/Inputs/recursion_alloca.ext.c
// RUN: %check-rewrites

// Hazard: one alloca has two live instances, so a store to the parent's copy
// neither kills nor feeds this frame's. Recursion is direct, through a
// function-pointer table, and through external code.
#include <stdio.h>
typedef int fn(int *, int);
int bounce(fn *, int *, int);
static fn ping, pong, reenter;
static fn *table[2] = {ping, pong};
static volatile int zero = 0, depth = 3;
__attribute__((noinline)) static int descend(int *parent, int n) {
  int mine = n;
  if (parent)
    *parent = 100 + n;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int before = mine;
  int below = n ? descend(&mine, n - 1) : 0;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int after = mine;
  if (parent)
    // UNSAFE-NOT: line [[@LINE+1]]: Unread
    *parent += 1000;
  // SAFE-DAG: line [[@LINE+1]]: Unread by mem-eliminate-dead-stores
  mine = -1;
  return below * 3 + before + after;
}
static int ping(int *up, int n) {
  int mine = n;
  if (up)
    *up += 50;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int before = mine;
  int below = n ? table[zero + 1](&mine, n - 1) : 0;
  return below * 2 + before + mine;
}
static int pong(int *up, int n) { return table[zero](up, n) + 1; }
static int *outer_slot;
static int reenter(int *unused, int n) {
  int mine = n, *up = outer_slot;
  outer_slot = &mine;
  if (up)
    *up = 70 + n;
  int before = mine;
  int below = n ? bounce(reenter, unused, n - 1) : 0;
  outer_slot = up;
  return below * 2 + before + mine;
}
int main(void) {
  int a = table[zero](NULL, depth);
  int b = bounce(reenter, NULL, depth);
  printf("%d %d %d\n", descend(NULL, depth), a, b);
}
