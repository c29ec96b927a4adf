// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: promoting a conditionally stored location must not add a store on
// paths that had none. The location is readable (and read every iteration) but
// sits on a read-only page.
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#define NI __attribute__((noinline))
static const int frozen = 50;
static volatile int zero = 0, ten = 10;
NI static int raise_to(int *best, int n) {
  int s = 0;
  for (int i = 0; i < n; i++) {
    if (i > *best)
      *best = i;
    s += *best;
  }
  return s;
}
NI static int add_up(int *p, int n) {
  int first = *p;
  for (int i = 0; i < n; i++)
    // SAFE-DAG: line [[@LINE+1]]: Promoted
    *p += i;
  return first;
}

// This loop is sure to read the location, so it is promoted, with a flag.
NI static int raise_at_least_once(int *best, int n) {
  int s = 0, i = 0;
  do {
    if (i > *best)
      // SAFE-DAG: line [[@LINE+1]]: Promoted
      *best = i;
    s += *best;
  } while (++i < n);
  return s;
}

int main(void) {
  size_t size = (size_t)sysconf(_SC_PAGESIZE);
  int *page = mmap(NULL, size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED)
    return 1;
  *page = 99;
  if (mprotect(page, size, PROT_READ))
    return 1;
  int writable = 3;
  printf("%d\n", raise_to(&writable, ten));
  printf("%d %d\n", raise_to(page, ten), raise_to((int *)&frozen, ten));
  printf("%d %d\n", add_up(page, zero), writable);
  printf("%d\n", raise_at_least_once(page, ten));
}
