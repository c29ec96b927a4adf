// RUN: %check-same-behavior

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
    *p += i;
    if (i > 3 && i % 2 == 0 && i == n - 1)
      drop(p);
  } while (++i < n);
}
NI static long second_only(struct pair *p, int n, int mask) {
  long sum = 0;
  do {
    sum += p->second;
    if (n & mask)
      sum *= p->first;
  } while (--n);
  return sum;
}
NI static long first_only(struct pair *p, int n, int mask) {
  long sum = 0;
  do {
    sum += p->first;
    if (n & mask)
      sum *= p->second;
  } while (--n);
  return sum;
}
NI static long guarded(long *p, int set, int get) {
  if (set)
    *p = 1;
  return get ? *p : 2;
}
int main(void) {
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
