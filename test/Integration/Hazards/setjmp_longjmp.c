// RUN: %check-same-behavior %S/Inputs/setjmp_longjmp.ext.c
// RUN: %check-rewrites

// Hazard: setjmp returns twice. Values stored before it must not be forwarded
// past it, and stores before a call that longjmps are live even though that
// call never touches the memory.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
void jump_if(jmp_buf, int);
static jmp_buf env;
static int phase, total;
static volatile int ten = 10;
__attribute__((noinline)) static void work(int *cell, int n) {
  for (int i = 0; i < n; i++) {
    // UNSAFE-NOT: line [[@LINE+1]]: Unread
    phase = 2;
    // UNSAFE-NOT: line [[@LINE+1]]: Unread
    *cell = 20 + i;
    // UNSAFE-NOT: line [[@LINE+1]]: Promoted
    total += i;
    jump_if(env, i == 4);
    phase = 3;
    *cell = 30;
  }
}

// Safe: the callee cannot jump.
static int own_phase, own_total, own_calls;
__attribute__((noinline)) static void count_if(int c) { own_calls += c; }
static int without_jump(int n) {
  // SAFE-DAG: line [[@LINE+1]]: Unread by mem-eliminate-dead-stores
  own_phase = 2;
  count_if(1);
  own_phase = n;
  for (int i = 0; i < n; i++) {
    // SAFE-DAG: line [[@LINE+1]]: Promoted
    own_total += i;
    count_if(i == 4);
  }
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = own_phase;
  return kept + own_total + own_calls;
}

int main(void) {
  printf("%d\n", without_jump(ten));

  int *const cell = malloc(sizeof *cell);
  phase = 1;
  *cell = 10;
  total = 0;
  if (setjmp(env)) {
    // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
    printf("%d %d %d\n", phase, *cell, total);
    free(cell);
    return 0;
  }
  work(cell, ten);
  return 1;
}
