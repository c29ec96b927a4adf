// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a call that touches no memory may still never return.
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>
static volatile int one = 1;
static void finish(int s) {
  write(1, "stuck\n", 6);
  _exit(0);
}
__attribute__((noinline)) static void hang_if(int c) {
  if (c)
    for (;;) {
    }
}

// Safe: it has no loop.
__attribute__((noinline)) static void return_anyway(int c) {
  if (c)
    return;
}

int main(void) {
  // SAFE-DAG: line [[@LINE+1]]: Unused
  return_anyway(one);

  signal(SIGVTALRM, finish);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {0, 20000}}, NULL);
  // UNSAFE-NOT: line [[@LINE+1]]: Unused
  hang_if(one);
  puts("returned");
}
