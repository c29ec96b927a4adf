// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: indirectbr edges carry memory state and form loops, but cannot be
// split to make room for a preheader load or an exit store.
#include <stdio.h>
static int acc, steps;
static volatile unsigned char program[] = {0, 1, 0, 2, 1, 3, 0, 4};
__attribute__((noinline)) static int run(void) {
  static void *const ops[] = {&&inc, &&twice, &&reset, &&again, &&stop};
  int pc = 0;
  acc = 1;
  goto *ops[program[pc++]];
inc:
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  acc += 1;
  steps++;
  goto *ops[program[pc++]];
twice:
  acc *= 2;
  steps++;
  goto *ops[program[pc++]];
reset:
  // SAFE-DAG: line [[@LINE+1]]: Promoted
  steps += acc;
  // SAFE-DAG: line [[@LINE+1]]: Promoted
  acc = 3;
  goto *ops[program[pc++]];
again:
  if (steps < 40)
    pc = 0;
  goto *ops[program[pc++]];
stop:
  return acc;
}
int main(void) {
  int r = run();
  printf("%d %d %d\n", r, acc, steps);
}
