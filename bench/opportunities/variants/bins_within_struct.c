// Opportunity: the scalars of a meter go through memory at each bin update.
// Needs: the indices stay within the two arrays; then the scalars are promoted.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 5000, vReps = 100;
struct meter {
  unsigned shift;
  unsigned bins[32];
  unsigned count, total;
  unsigned recent[8];
};

static NOINLINE void tally(struct meter *m, unsigned bin) {
  m->bins[bin < 31 ? bin : 31]++;
}

static NOINLINE void record(struct meter *m, const unsigned short *delays,
                            int n) {
#ifdef IDEAL
  if (n <= 0)
    return;
  unsigned shift = m->shift, count = m->count, total = m->total;
  for (const unsigned short *d = delays; d < delays + n; d++) {
    unsigned delay = *d;
    tally(m, delay >> shift);
    m->recent[count++ % 8] = delay;
    total += delay;
  }
  m->count = count, m->total = total;
#else
  for (const unsigned short *d = delays; d < delays + n; d++) {
    unsigned delay = *d;
    tally(m, delay >> m->shift);
    m->recent[m->count++ % 8] = delay;
    m->total += delay;
  }
#endif
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  unsigned short *delays = malloc(n * sizeof *delays);
  struct meter *m = calloc(1, sizeof *m);
  if (!delays || !m)
    abort();
  for (int i = 0; i < n; i++)
    delays[i] = (i * 2654435761u) >> 21;
  for (int r = 0; r < reps; r++) {
    m->shift = 5 + r % 3;
    record(m, delays, n - r % 3);
    sum = sum * 31 + m->bins[r % 32] + m->recent[r % 8] + m->total;
  }
  printf("%u %u\n", sum, m->count);
  free(m);
  free(delays);
  return 0;
}
