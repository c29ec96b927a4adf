// RUN: %check-same-behavior %S/Inputs/setjmp_longjmp.ext.c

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
    phase = 2;
    *cell = 20 + i;
    total += i;
    jump_if(env, i == 4);
    phase = 3;
    *cell = 30;
  }
}
int main(void) {
  int *const cell = malloc(sizeof *cell);
  phase = 1;
  *cell = 10;
  total = 0;
  if (setjmp(env)) {
    printf("%d %d %d\n", phase, *cell, total);
    free(cell);
    return 0;
  }
  work(cell, ten);
  return 1;
}
