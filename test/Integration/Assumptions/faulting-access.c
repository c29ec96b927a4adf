// The handler of a faulting store sets a plain variable, and returns.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#include <signal.h>
#include <sys/mman.h>
#ifndef OTHER_FILE
static int faults;
static long *page;
static void unlock(int number) {
  faults++;
  mprotect(page, 4096, PROT_WRITE);
}
int main(void) {
  page = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  signal(SIGSEGV, unlock);
  faults = 0;
  *page = 1;
  return report(faults == 1);
}
#endif
