// RUN: %check-same-behavior
// RUN: %check-rewrites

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

// Safe: the callee cannot exit.
static int own_status, own_calls;
__attribute__((noinline)) static void never_quit(int c) {
  if (c)
    own_calls += 100;
}
static int without_exit(int v) {
  // SAFE-DAG: line [[@LINE+1]]: Unread by mem-eliminate-dead-stores
  own_status = 7;
  never_quit(v);
  own_status = v;
  return own_status + own_calls;
}

int main(void) {
  printf("%d\n", without_exit(one));

  int local = 1;
  watched = &local;
  atexit(report);
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  status = 7;
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  local = 8;
  maybe_quit();
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  status = 9;
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  local = 10;
  exit(1);
}
