// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a loop-invariant load must not be hoisted above a zero-trip test, a
// guard in the body, or a call that never returns. The pointer's points-to set
// is one valid global, but its value is null.
#include <stdio.h>
#include <stdlib.h>
#define NI __attribute__((noinline))
static int real = 5;
static volatile int zero = 0, three = 3;
NI static int zero_trip(const int *p, int n) {
  int s = 0;
  for (int i = 0; i < n; i++)
    // UNSAFE-NOT: line [[@LINE+1]]: Hoisted
    s += *p;
  return s;
}
NI static int guarded(const int *p, int n) {
  int s = 0;
  for (int i = 0; i < n; i++)
    // UNSAFE-NOT: line [[@LINE+1]]: Hoisted
    s += p ? *p : 1;
  return s;
}
NI static void quit_if(int c) {
  if (c)
    _Exit(0);
}
NI static int after_call(const int *p, int n) {
  int s = 0;
  do {
    quit_if(!p);
    // UNSAFE-NOT: line [[@LINE+1]]: Hoisted
    s += *p;
  } while (--n);
  return s;
}

// Safe: each entry into the loop makes the load.
NI static int sure_to_run(const int *p, int n) {
  int s = 0;
  do {
    // SAFE-DAG: line [[@LINE+1]]: Hoisted
    s += *p;
  } while (--n);
  return s;
}

int main(void) {
  int own = three;
  printf("%d\n", sure_to_run(&own, three));

  // If `real` were constant, its loads would be folded instead of hoisted.
  real += zero;

  const int *null = zero ? &real : NULL;
  printf("%d %d %d\n", zero_trip(&real, three), guarded(&real, three),
         after_call(&real, three));
  printf("%d %d\n", zero_trip(null, zero), guarded(null, three));
  fflush(stdout);
  return 1 + after_call(null, three);
}
