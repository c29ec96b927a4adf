// RUN: %check-same-behavior

// Hazard: a handler runs inside raise, and inside a trap that it leaves by
// siglongjmp.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
static int before, after, at_trap;
static sigjmp_buf env;
static void on_signal(int s) { after = before + 1; }
static void on_trap(int s) {
  at_trap = before;
  siglongjmp(env, 1);
}
int main(void) {
  signal(SIGUSR1, on_signal);
  signal(SIGILL, on_trap);
  signal(SIGTRAP, on_trap);
  before = 5;
  after = 0;
  raise(SIGUSR1);
  if (!sigsetjmp(env, 1)) {
    before = 9;
    __builtin_trap();
  }
  printf("%d %d\n", after, at_trap);
}
