// RUN: %check-same-behavior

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
NI static void work(int *state, int n) {
  for (int i = 0; i < n; i++) {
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
NI static void finish(int *state, int n) {
  for (int i = 0; i < n; i++) {
    *state = i;
    exit_at(i);
    *state = -1;
  }
}
int main(void) {
  int *state = calloc(1, sizeof *state);
  if (!setjmp(back))
    work(state, fatal + 2);
  printf("%d\n", *state);
  free(state);
  seen_at_exit = calloc(1, sizeof(int));
  atexit(report);
  finish(seen_at_exit, fatal + 2);
}
