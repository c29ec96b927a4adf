// RUN: %check-same-behavior
// RUN: %check-rewrites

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

// Safe: no handler reads this static, or can reach this local.
static int unwatched;
static int out_of_reach(int *own, int v) {
  // SAFE-DAG: line [[@LINE+1]]: Unread
  unwatched = 5;
  *own = v;
  raise(0);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return *own;
}

int main(void) {
  printf("%d\n", out_of_reach(&(int){0}, 3));

  signal(SIGUSR1, on_signal);
  signal(SIGILL, on_trap);
  signal(SIGTRAP, on_trap);
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  before = 5;
  after = 0;
  raise(SIGUSR1);
  if (!sigsetjmp(env, 1)) {
    // UNSAFE-NOT: line [[@LINE+1]]: Unread
    before = 9;
    __builtin_trap();
  }
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d\n", after, at_trap);
}
