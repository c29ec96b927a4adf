// RUN: %check-same-behavior %S/Inputs/weak_override.ext.c
// RUN: %check-rewrites

// Hazard: the linker replaces weak definitions, so their visible bodies and
// initializers say nothing about what is read, written, captured or returned.
#include <stdio.h>
int shared;
static int fallback;
__attribute__((weak)) void hook(int *p) { (void)p; }
__attribute__((weak)) int *pick(void) { return &fallback; }
__attribute__((weak)) int *slot = &fallback;

// Safe: the linker cannot replace these.
static int own_fallback;
static void own_hook(int *p) { (void)p; }
static int *own_pick(void) { return &own_fallback; }
static int not_weak(int *own, int v) {
  *own = v;
  own_hook(own);
  *own_pick() = 3;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = *own;
  return kept + own_fallback;
}

int main(void) {
  printf("%d\n", not_weak(&(int){0}, 1));

  int local = 1;
  hook(&local);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int r1 = local;
  int *p = pick();
  local = 2;
  *p = 3;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int r2 = local;
  shared = 4;
  *slot = 5;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d %d %d\n", r1, r2, shared, fallback);
}
