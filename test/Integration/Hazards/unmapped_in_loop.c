// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: no new load may touch memory that is not there. A rare call unmaps
// the location in the last iteration; a field beside one that is read lies on a
// protected page, before or after it; a partly redundant load is guarded.
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#define NI __attribute__((noinline))
struct pair {
  long first, second;
};
static volatile int zero = 0, nine = 9;
static size_t size;
NI static void drop(long *p) {
  printf("%ld\n", *p);
  munmap(p, size);
}
NI static void until_dropped(long *p, int n) {
  int i = 0;
  do {
    // UNSAFE-NOT: line [[@LINE+1]]: Promoted
    *p += i;
    if (i > 3 && i % 2 == 0 && i == n - 1)
      drop(p);
  } while (++i < n);
}
NI static long second_only(struct pair *p, int n, int mask) {
  long sum = 0;
  do {
    // SAFE-DAG: line [[@LINE+1]]: Hoisted
    sum += p->second;
    if (n & mask)
      // UNSAFE-NOT: line [[@LINE+1]]: Hoisted
      sum *= p->first;
  } while (--n);
  return sum;
}
NI static long first_only(struct pair *p, int n, int mask) {
  long sum = 0;
  do {
    // SAFE-DAG: line [[@LINE+1]]: Hoisted
    sum += p->first;
    if (n & mask)
      // UNSAFE-NOT: line [[@LINE+1]]: Hoisted
      sum *= p->second;
  } while (--n);
  return sum;
}
NI static long guarded(long *p, int set, int get) {
  if (set)
    *p = 1;
  // UNSAFE-NOT: line [[@LINE+1]]: PartlyRedundant
  return get ? *p : 2;
}

// Safe: the rare call only reads the location.
static long own_sum;
NI static void note(long *p) { own_sum += *p; }
NI static void until_the_end(long *p, int n) {
  int i = 0;
  do {
    // SAFE-DAG: line [[@LINE+1]]: Promoted
    *p += i;
    if (i > 3 && i % 2 == 0 && i == n - 1)
      note(p);
  } while (++i < n);
}
// Safe: each path makes the load.
NI static long unguarded(long *p, int set) {
  if (set)
    *p = 1;
  // SAFE-DAG: line [[@LINE+1]]: PartlyRedundant
  long value = *p;
  return value + own_sum;
}

int main(void) {
  long own = 0;
  until_the_end(&own, nine);
  printf("%ld\n", unguarded(&own, zero));

  size = sysconf(_SC_PAGESIZE);
  char *pages =
      mmap(NULL, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED ||
      mprotect(pages + size, size, PROT_READ | PROT_WRITE))
    return 1;
  long *begin = (long *)(pages + size), *end = (long *)(pages + 2 * size);
  begin[0] = end[-1] = 3;
  printf("%ld\n", second_only((struct pair *)(begin - 1), nine, zero));
  printf("%ld\n", first_only((struct pair *)(end - 1), nine, zero));
  printf("%ld\n", guarded(end, zero, zero));
  until_dropped(begin, nine);
}
