// A loop that does nothing observable is expected to wait for ever.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#ifndef OTHER_FILE
static volatile unsigned odd = 1;
static void wake(int number) { exit(report(1)); }
int main(void) {
  signal(SIGVTALRM, wake);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 200000}, 0);
  for (unsigned x = odd; x != 0; x += 2) {
  }
  return report(0);
}
#endif
