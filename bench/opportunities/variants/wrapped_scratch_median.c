// Opportunity: each median takes its scratch array from an allocator wrapper.
// Needs: it never escapes; then the stack, when a run-time test finds it small.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 1000, vReps = 40;

static NOINLINE void *alloc_array(size_t count, size_t size) {
  void *p = malloc(count * size);
  if (!p) {
    fputs("out of memory\n", stderr);
    exit(1);
  }
  return p;
}

static NOINLINE void release(void *p) { free(p); }

static NOINLINE void insert_sorted(int *sorted, size_t used, int value) {
  for (; used > 0 && sorted[used - 1] > value; used--)
    sorted[used] = sorted[used - 1];
  sorted[used] = value;
}

static NOINLINE int median(const int *samples, size_t count) {
#ifdef IDEAL
  int small[64];
  int *sorted = count <= 64 ? small : alloc_array(count, sizeof *sorted);
#else
  int *sorted = alloc_array(count, sizeof *sorted);
#endif
  for (size_t i = 0; i < count; i++)
    insert_sorted(sorted, i, samples[i]);
  int middle = sorted[count / 2];
#ifdef IDEAL
  if (count > 64)
    release(sorted);
#else
  release(sorted);
#endif
  return middle;
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  int *signal = alloc_array(n, sizeof *signal);
  for (int i = 0; i < n; i++)
    signal[i] = (i * 2654435761u) >> 20;
  for (int r = 0; r < reps; r++) {
    size_t window = 3 + r % 2 * 2;
    for (size_t i = 0; i + window <= (size_t)n; i++)
      sum = sum * 31 + median(signal + i, window);
    sum += median(signal + r % 16, n / 12);
  }
  printf("%u\n", sum);
  release(signal);
  return 0;
}
