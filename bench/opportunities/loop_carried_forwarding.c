// Opportunity: edit distance reloads cur[j-1] and prev[j-1] in every cell,
// though the previous iteration had both in registers. Needs: the two rows and
// the strings are different allocations; then load forwarding across
// iterations.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 200, vReps = 70;

#ifdef IDEAL
#define DISTINCT restrict
#else
#define DISTINCT
#endif

static NOINLINE void kernel(unsigned *DISTINCT cur,
                            const unsigned *DISTINCT prev,
                            const char *DISTINCT a, const char *DISTINCT b,
                            int n) {
  cur[0] = prev[0] + 1;
  for (int j = 1; j <= n; j++) {
    unsigned best = prev[j - 1] + (*a != b[j - 1]);
    if (prev[j] + 1 < best)
      best = prev[j] + 1;
    if (cur[j - 1] + 1 < best)
      best = cur[j - 1] + 1;
    cur[j] = best;
  }
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0, *cur = malloc((n + 1) * sizeof *cur),
           *prev = malloc((n + 1) * sizeof *prev);
  char *a = malloc(n), *b = malloc(n);
  if (!cur || !prev || !a || !b)
    abort();
  for (int i = 0; i < n; i++) {
    a[i] = 'a' + i * i % 7;
    b[i] = 'a' + i * 3 % 5;
  }
  for (int r = 0; r < reps; r++) {
    a[r % n] = 'a' + r % 5;
    for (int j = 0; j <= n; j++)
      prev[j] = j;
    for (int i = 0; i < n; i++) {
      kernel(cur, prev, a + i, b, n);
      memcpy(prev, cur, (n + 1) * sizeof *cur);
    }
    sum = sum * 31 + prev[n];
  }
  printf("%u\n", sum);
  free(cur);
  free(prev);
  free(a);
  free(b);
  return 0;
}
