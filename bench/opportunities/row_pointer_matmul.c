// Opportunity: with matrices held as arrays of row pointers, c[i][j] is stored
// on every step of the inner product. Needs: two-level points-to with cloning
// of matrix_new(), so the rows of c differ from the rows of a and b.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 48, vReps = 70;

static NOINLINE double **matrix_new(int n) {
  double **m = malloc(n * sizeof *m);
  if (!m)
    abort();
  for (int i = 0; i < n; i++)
    if (!(m[i] = calloc(n, sizeof **m)))
      abort();
  return m;
}

static NOINLINE void matrix_free(double **m, int n) {
  for (int i = 0; i < n; i++)
    free(m[i]);
  free(m);
}

static NOINLINE void kernel(double **c, double **a, double **b, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
#ifdef IDEAL
      double acc = c[i][j];
      for (int k = 0; k < n; k++)
        acc += a[i][k] * b[k][j];
      c[i][j] = acc;
#else
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
#endif
    }
}

int main(void) {
  int n = vN, reps = vReps;
  double **a = matrix_new(n), **b = matrix_new(n), **c = matrix_new(n), sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      a[i][j] = (i + 2 * j) % 7;
      b[i][j] = (3 * i + j) % 5;
    }
  for (int r = 0; r < reps; r++)
    kernel(c, a, b, n);
  for (int i = 0; i < n; i++)
    sum += c[i][(5 * i) % n];
  printf("%.0f\n", sum);
  matrix_free(a, n);
  matrix_free(b, n);
  matrix_free(c, n);
  return 0;
}
