// RUN: %check-same-behavior

// Hazard: exit() runs a handler that reads a static and main's still-live
// local, so stores followed by an overwrite or by "unreachable" are not dead.
#include <stdio.h>
#include <stdlib.h>
static int status, *watched;
static volatile int one = 1;
static void report(void) { printf("%d %d\n", status, *watched); }
__attribute__((noinline)) static void maybe_quit(void) {
  if (one) {
    status += 100;
    exit(0);
  }
}
int main(void) {
  int local = 1;
  watched = &local;
  atexit(report);
  status = 7;
  local = 8;
  maybe_quit();
  status = 9;
  local = 10;
  exit(1);
}
