// Opportunity: a hash table counts its probes and hits, but nothing prints the
// counters. Needs: fields that are read only to compute their own next value.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 4096, vReps = 400;
struct set {
  unsigned *keys;
  unsigned mask, last_key;
  long lookups, probes;
};
#ifdef IDEAL
#define NOTE(statement)
#else
#define NOTE(statement) statement
#endif

static NOINLINE unsigned *find(struct set *s, unsigned key) {
  NOTE(s->lookups++);
  NOTE(s->last_key = key);
  for (unsigned i = key * 2654435761u >> 12;; i++) {
    NOTE(s->probes++);
    unsigned *slot = &s->keys[i & s->mask];
    if (*slot == key || !*slot)
      return slot;
  }
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  struct set *s = calloc(1, sizeof *s);
  if (!s || !(s->keys = calloc(2 * n, sizeof *s->keys)))
    abort();
  s->mask = 2 * n - 1;
  for (int i = 1; i <= n; i++)
    *find(s, 3 * i) = 3 * i;
  for (int r = 0; r < reps; r++)
    for (int i = 1; i <= n; i++)
      sum += *find(s, i + r);
  printf("%u\n", sum);
}
