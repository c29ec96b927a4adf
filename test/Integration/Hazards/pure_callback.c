// RUN: %check-same-behavior %S/Inputs/pure_callback.ext.c
// RUN: %check-rewrites

// Hazard: a pure function in another file reads this file's statics by calling
// back, and two equal calls of a function that allocates give two objects.
#include <stdio.h>
#include <stdlib.h>
__attribute__((pure)) int ask(void);
static int secret;
int tell(void) { return secret; }
__attribute__((noinline)) static void *make(void) { return malloc(1); }

// Safe: no callback can read this local.
static int out_of_reach(int *own, int v) {
  // SAFE-DAG: line [[@LINE+1]]: Unread by mem-eliminate-dead-stores
  *own = 1;
  int a = ask();
  *own = v;
  // SAFE-DAG: line [[@LINE+1]]: CallMerged
  int b = ask();
  return a + b + *own;
}

int main(void) {
  printf("%d\n", out_of_reach(&(int){0}, 2));

  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  secret = 1;
  int a = ask();
  secret = 2;
  // UNSAFE-NOT: line [[@LINE+1]]: CallMerged
  int b = ask();
  secret = 3;
  // UNSAFE-NOT: line [[@LINE+1]]: CallMerged
  void *volatile p = make(), *volatile q = make();
  printf("%d %d %d\n", a, b, p == q);
}
