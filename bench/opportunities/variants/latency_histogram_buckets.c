// Opportunity: a histogram's totals are loaded and stored for each sample, as a
// store to a bucket might hit them.
// Needs: the search leaves the index below BUCKETS, and the samples are another
// object; then the totals stay in registers.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
#define BUCKETS 40
static volatile int vSamples = 3000, vReps = 100;

struct histogram {
  unsigned long bucket[BUCKETS];
  unsigned long count, total, squares;
};

static unsigned bucket_of(unsigned micros) {
  unsigned b = 0;
  for (unsigned long limit = 100; micros >= limit && b < BUCKETS - 1;
       limit += limit / 2)
    b++;
  return b;
}

static NOINLINE void record(struct histogram *h, const unsigned *micros,
                            int n) {
#ifdef IDEAL
  if (n <= 0)
    return;
  unsigned long count = h->count, total = h->total, squares = h->squares;
  for (int i = 0; i < n; i++) {
    unsigned long t = micros[i];
    h->bucket[bucket_of(t)]++;
    count++;
    total += t;
    squares += t * t;
  }
  h->count = count, h->total = total, h->squares = squares;
#else
  for (int i = 0; i < n; i++) {
    unsigned long t = micros[i];
    h->bucket[bucket_of(t)]++;
    h->count++;
    h->total += t;
    h->squares += t * t;
  }
#endif
}

int main(void) {
  int n = vSamples, reps = vReps;
  unsigned x = 3, *micros = malloc(n * sizeof *micros);
  struct histogram *h = calloc(4, sizeof *h);
  if (!micros || !h)
    abort();
  for (int i = 0; i < n; i++) {
    x = x * 1664525 + 1013904223;
    micros[i] = (x >> 12) % (i % 50 ? 300 : 500000);
  }
  for (int r = 0; r < reps; r++)
    record(&h[r % 4], micros, n - r % 11);
  for (int k = 0; k < 4; k++) {
    unsigned long sum = 0;
    for (int b = 0; b < BUCKETS; b++)
      sum = sum * 31 + h[k].bucket[b];
    printf("%lu %lu %lu %lu\n", sum, h[k].count, h[k].total, h[k].squares);
  }
  free(h);
  free(micros);
  return 0;
}
