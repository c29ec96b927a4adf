// RUN: %check-same-behavior %S/Inputs/pure_callback.ext.c

// Hazard: a pure function in another file reads this file's statics by calling
// back, and two equal calls of a function that allocates give two objects.
#include <stdio.h>
#include <stdlib.h>
__attribute__((pure)) int ask(void);
static int secret;
int tell(void) { return secret; }
__attribute__((noinline)) static void *make(void) { return malloc(1); }
int main(void) {
  secret = 1;
  int a = ask();
  secret = 2;
  int b = ask();
  secret = 3;
  void *volatile p = make(), *volatile q = make();
  printf("%d %d %d\n", a, b, p == q);
}
