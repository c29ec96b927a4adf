// Opportunity: a sparse matrix-vector product stores y[row] on every nonzero
// because y may overlap val or x. Needs: heap cloning, since every array comes
// from the one malloc inside xmalloc(); then promotion of y[row].
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 512, vPerRow = 24, vReps = 500;

static NOINLINE void *xmalloc(size_t size) {
  void *p = malloc(size);
  if (!p) {
    fputs("out of memory\n", stderr);
    exit(1);
  }
  return p;
}

static NOINLINE void kernel(unsigned *y, const unsigned *start,
                            const unsigned *col, const unsigned *val,
                            const unsigned *x, int n) {
  for (int row = 0; row < n; row++) {
#ifdef IDEAL
    unsigned acc = 0, end = start[row + 1];
    for (unsigned k = start[row]; k < end; k++)
      acc += val[k] * x[col[k]];
    y[row] = acc;
#else
    y[row] = 0;
    for (unsigned k = start[row]; k < start[row + 1]; k++)
      y[row] += val[k] * x[col[k]];
#endif
  }
}

int main(void) {
  int n = vN, per = vPerRow, reps = vReps;
  unsigned sum = 0;
  unsigned *start = xmalloc((n + 1) * sizeof *start);
  unsigned *col = xmalloc(n * per * sizeof *col),
           *val = xmalloc(n * per * sizeof *val);
  unsigned *x = xmalloc(n * sizeof *x), *y = xmalloc(n * sizeof *y);
  for (int i = 0; i <= n; i++)
    start[i] = i * per;
  for (int k = 0; k < n * per; k++) {
    col[k] = ((k * 2654435761u) >> 8) % n;
    val[k] = k % 17;
  }
  for (int i = 0; i < n; i++)
    x[i] = i;
  for (int r = 0; r < reps; r++) {
    kernel(y, start, col, val, x, n);
    x[r % n] = y[(7 * r) % n];
    sum = sum * 31 + y[r % n];
  }
  printf("%u\n", sum);
  free(start);
  free(col);
  free(val);
  free(x);
  free(y);
  return 0;
}
