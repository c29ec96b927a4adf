// Opportunity: a small fixed-size hasher is malloc'd and freed per record, and
// is only lent to helpers that do not keep it. Needs: interprocedural escape
// analysis and a matching free on every path; then malloc becomes alloca.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 2048, vReps = 150;
struct hasher {
  unsigned a, b;
};

static NOINLINE void hasher_init(struct hasher *h, unsigned seed) {
  h->a = seed;
  h->b = ~seed;
}
static NOINLINE void hasher_add(struct hasher *h, unsigned w) {
  h->a = h->a * 33 + w;
  h->b ^= h->a >> 3;
}

static NOINLINE unsigned kernel(const unsigned *rec, int n, unsigned seed) {
  unsigned acc = 0;
  for (int i = 0; i + 1 < n; i++) {
#ifdef IDEAL
    struct hasher slot, *h = &slot;
#else
    struct hasher *h = malloc(sizeof *h);
    if (!h)
      abort();
#endif
    hasher_init(h, seed);
    hasher_add(h, rec[i]);
    hasher_add(h, rec[i + 1]);
    acc += h->a ^ h->b;
#ifndef IDEAL
    free(h);
#endif
  }
  return acc;
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0, *rec = malloc(n * sizeof *rec);
  if (!rec)
    abort();
  for (int i = 0; i < n; i++)
    rec[i] = i * 2654435761u;
  for (int r = 0; r < reps; r++)
    sum = sum * 31 + kernel(rec, n, r);
  printf("%u\n", sum);
  free(rec);
  return 0;
}
