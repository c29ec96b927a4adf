// Opportunity: the cursor is saved before each lookup for error reports, but
// lookup() never reads it and the next store overwrites it. Needs: the callee's
// ref set excludes the cursor allocation; then dead store elimination across
// the call and sinking of the rest.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 4096, vReps = 500, vBits = 8;
struct cursor {
  unsigned index, key, phase;
};
struct table {
  unsigned *slots;
};

static NOINLINE unsigned lookup(const struct table *t, unsigned key) {
  return t->slots[key & 255] ^ t->slots[(key >> 8) & 255];
}

static NOINLINE unsigned kernel(struct cursor *c, struct table **t,
                                const unsigned *keys, int n) {
  unsigned acc = 0;
#ifdef IDEAL
  if (n <= 0)
    return 0;
  unsigned v = 0;
  for (int i = 0; i < n; i++)
    acc += v = lookup(t[keys[i] & 1], keys[i]);
  c->index = n;
  c->key = v;
  c->phase = 0;
#else
  for (int i = 0; i < n; i++) {
    unsigned k = keys[i];
    c->index = i;
    c->key = k;
    c->phase = 1;
    unsigned v = lookup(t[k & 1], k);
    acc += v;
    c->index = i + 1;
    c->key = v;
    c->phase = 0;
  }
#endif
  return acc;
}

int main(void) {
  int n = vN, reps = vReps, m = 1 << vBits;
  unsigned sum = 0;
  struct cursor *c = calloc(1, sizeof *c);
  struct table *t[2];
  unsigned *keys = malloc(n * sizeof *keys);
  if (!c || !keys)
    abort();
  for (int j = 0; j < 2; j++) {
    if (!(t[j] = malloc(sizeof *t[j])) ||
        !(t[j]->slots = malloc(m * sizeof(unsigned))))
      abort();
    for (int i = 0; i < m; i++)
      t[j]->slots[i] = (i + j) * 40503u;
  }
  for (int i = 0; i < n; i++)
    keys[i] = (i * 2654435761u) >> 7;
  for (int r = 0; r < reps; r++) {
    sum = sum * 31 + kernel(c, t, keys, n - r % 7);
    sum += c->index + c->key + c->phase;
  }
  printf("%u\n", sum);
  for (int j = 0; j < 2; j++) {
    free(t[j]->slots);
    free(t[j]);
  }
  free(c);
  free(keys);
  return 0;
}
