// RUN: %check-same-behavior %S/Inputs/weak_override.ext.c

// Hazard: the linker replaces weak definitions, so their visible bodies and
// initializers say nothing about what is read, written, captured or returned.
#include <stdio.h>
int shared;
static int fallback;
__attribute__((weak)) void hook(int *p) { (void)p; }
__attribute__((weak)) int *pick(void) { return &fallback; }
__attribute__((weak)) int *slot = &fallback;
int main(void) {
  int local = 1;
  hook(&local);
  int r1 = local;
  int *p = pick();
  local = 2;
  *p = 3;
  int r2 = local;
  shared = 4;
  *slot = 5;
  printf("%d %d %d %d\n", r1, r2, shared, fallback);
}
