// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: with `noalias` on its argument or scopes on its calls, LLVM would
// drop the first store of each pair, which a longjmp or an exit handler then
// needs.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#define NI __attribute__((noinline))
static jmp_buf back;
static int *seen_at_exit;
static volatile int fatal = 3;
NI static void jump_at(int i) {
  if (i == fatal)
    longjmp(back, 1);
}
// UNSAFE-NOT: line [[@LINE+1]]: Annotated {{.*}} noalias arguments: 1
NI static void work(int *state, int n) {
  for (int i = 0; i < n; i++) {
    // UNSAFE-NOT: line [[@LINE+1]]: Unread
    *state = i;
    jump_at(i);
    *state = -1;
  }
}
static void report(void) { printf("%d\n", *seen_at_exit); }
NI static void exit_at(int i) {
  if (i == fatal)
    exit(0);
}
// UNSAFE-NOT: line [[@LINE+1]]: Annotated {{.*}} noalias arguments: 1
NI static void finish(int *state, int n) {
  for (int i = 0; i < n; i++) {
    // UNSAFE-NOT: line [[@LINE+1]]: Unread
    *state = i;
    exit_at(i);
    *state = -1;
  }
}

// Safe: the callee neither jumps nor exits.
static int own_calls;
NI static void count_at(int i) { own_calls += i == 3; }
// SAFE-DAG: line [[@LINE+1]]: Annotated {{.*}} noalias arguments: 1
NI static int without_exits(int *state, int n) {
  for (int i = 0; i < n; i++) {
    // SAFE-DAG: line [[@LINE+1]]: Unread by mem-eliminate-dead-stores
    *state = i;
    count_at(i);
    *state = -1;
  }
  return *state + own_calls;
}

int main(void) {
  printf("%d\n", without_exits(&(int){0}, fatal));

  int *state = calloc(1, sizeof *state);
  if (!setjmp(back))
    work(state, fatal + 2);
  printf("%d\n", *state);
  free(state);
  seen_at_exit = calloc(1, sizeof(int));
  atexit(report);
  finish(seen_at_exit, fatal + 2);
}
