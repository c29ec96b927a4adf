// RUN: %check-same-behavior %S/Inputs/eh_store_before_throw.ext.cpp
// RUN: %check-rewrites

// Hazard: a store that is overwritten after a may-throw call looks dead, but a
// caller's catch reads it. The callee uses a plain call (no invoke), so the
// unwind exit is not in its CFG; same for a promoted loop.
#include <stdio.h>
void throw_if(int);
static int stage, total;
static volatile int one = 1, ten = 10;
__attribute__((noinline)) static void step(int *local) {
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  stage = 1;
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  *local = 11;
  throw_if(one);
  stage = 2;
  *local = 22;
}
__attribute__((noinline)) static void sum(int n) {
  for (int i = 0; i < n; i++) {
    // UNSAFE-NOT: line [[@LINE+1]]: Promoted
    total += i;
    throw_if(i == 5);
  }
}

// Safe: the callee cannot throw.
static int own_stage, own_total, own_calls;
__attribute__((noinline)) static void count_if(int c) { own_calls += c; }
static int without_throw(int n) {
  // SAFE-DAG: line [[@LINE+1]]: Unread by mem-eliminate-dead-stores
  own_stage = 1;
  count_if(1);
  own_stage = n;
  for (int i = 0; i < n; i++) {
    // SAFE-DAG: line [[@LINE+1]]: Promoted
    own_total += i;
    count_if(i == 5);
  }
  return own_stage + own_total + own_calls;
}

int main() {
  printf("%d\n", without_throw(ten));

  int local = 0;
  try {
    step(&local);
  } catch (int) {
    printf("%d %d\n", stage, local);
  }
  try {
    sum(ten);
  } catch (int) {
    printf("%d\n", total);
  }
}
