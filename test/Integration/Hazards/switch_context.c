// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: swapcontext runs another function, which reaches a local through a
// static, and comes back.
#include <stdio.h>
#include <ucontext.h>
static ucontext_t outer, inner;
static char stack[1 << 16];
static int *slot;
static void body(void) {
  for (;;) {
    *slot *= 2;
    swapcontext(&inner, &outer);
  }
}

// Safe: no static leads to this local.
static int out_of_reach(int *own, int v) {
  static ucontext_t same;
  *own = v;
  swapcontext(&same, &same);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return *own;
}

int main(void) {
  printf("%d\n", out_of_reach(&(int){0}, 3));

  int local = 1;
  slot = &local;
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&inner, body, 0);
  for (int i = 0; i < 3; i++) {
    // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
    local += 1;
    swapcontext(&outer, &inner);
  }
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d\n", local);
}
