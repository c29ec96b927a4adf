// RUN: %check-same-behavior %S/Inputs/eh_store_before_throw.ext.cpp

// Hazard: a store that is overwritten after a may-throw call looks dead, but a
// caller's catch reads it. The callee uses a plain call (no invoke), so the
// unwind exit is not in its CFG; same for a promoted loop.
#include <stdio.h>
void throw_if(int);
static int stage, total;
static volatile int one = 1, ten = 10;
__attribute__((noinline)) static void step(int *local) {
  stage = 1;
  *local = 11;
  throw_if(one);
  stage = 2;
  *local = 22;
}
__attribute__((noinline)) static void sum(int n) {
  for (int i = 0; i < n; i++) {
    total += i;
    throw_if(i == 5);
  }
}
int main() {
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
