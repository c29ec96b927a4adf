// Opportunity: the filter's state and statistics live in a heap struct and are
// loaded and stored per sample, as out[] has the same type. Needs: the struct
// and the sample arrays are different allocations; then scalar promotion over
// the loop.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 4096, vReps = 700;
struct filter {
  int level, peak, total;
};

static NOINLINE void kernel(struct filter *f, int *out, const int *in, int n) {
#ifdef IDEAL
  struct filter local = *f, *home = f;
  f = &local;
#endif
  for (int i = 0; i < n; i++) {
    f->level = (3 * f->level + in[i]) >> 2;
    out[i] = f->level;
    f->peak = f->level > f->peak ? f->level : f->peak;
    f->total += f->level;
  }
#ifdef IDEAL
  *home = local;
#endif
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  struct filter *f = calloc(1, sizeof *f);
  int *in = malloc(n * sizeof *in), *out = malloc(n * sizeof *out);
  if (!f || !in || !out)
    abort();
  for (int i = 0; i < n; i++)
    in[i] = (i * 2654435761u) >> 22;
  for (int r = 0; r < reps; r++) {
    f->total = 0;
    kernel(f, out, in, n);
    sum = sum * 31 + f->total + f->peak + out[r % n];
  }
  printf("%u\n", sum);
  free(f);
  free(in);
  free(out);
  return 0;
}
