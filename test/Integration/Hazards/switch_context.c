// RUN: %check-same-behavior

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
int main(void) {
  int local = 1;
  slot = &local;
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&inner, body, 0);
  for (int i = 0; i < 3; i++) {
    local += 1;
    swapcontext(&outer, &inner);
  }
  printf("%d\n", local);
}
