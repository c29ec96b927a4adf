// Opportunity: a colour conversion over six malloc'd planes held in one context
// stays scalar; every byte store may change the context. Needs: field-sensitive
// points-to (each field holds its own allocation), exported so the vectorizer
// needs no run-time checks.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 4096, vReps = 400;
struct image {
  unsigned char *r, *g, *b, *y, *u, *v;
  int n;
};

#ifdef IDEAL
static void convert(const unsigned char *restrict R,
                    const unsigned char *restrict G,
                    const unsigned char *restrict B, unsigned char *restrict Y,
                    unsigned char *restrict U, unsigned char *restrict V,
                    int n) {
  for (int i = 0; i < n; i++) {
    Y[i] = (R[i] + 2 * G[i] + B[i]) >> 2;
    U[i] = B[i] - G[i];
    V[i] = R[i] - G[i];
  }
}
#endif

static NOINLINE void kernel(struct image *m) {
#ifdef IDEAL
  convert(m->r, m->g, m->b, m->y, m->u, m->v, m->n);
#else
  for (int i = 0; i < m->n; i++) {
    m->y[i] = (m->r[i] + 2 * m->g[i] + m->b[i]) >> 2;
    m->u[i] = m->b[i] - m->g[i];
    m->v[i] = m->r[i] - m->g[i];
  }
#endif
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  struct image *m = malloc(sizeof *m);
  if (!m)
    abort();
  m->n = n;
  m->r = malloc(n);
  m->g = malloc(n);
  m->b = malloc(n);
  m->y = malloc(n);
  m->u = malloc(n);
  m->v = malloc(n);
  if (!m->r || !m->g || !m->b || !m->y || !m->u || !m->v)
    abort();
  for (int i = 0; i < n; i++) {
    m->r[i] = i * 7;
    m->g[i] = i * 13 + 1;
    m->b[i] = i >> 3;
  }
  for (int r = 0; r < reps; r++) {
    m->g[r % n] = r;
    kernel(m);
    sum = sum * 31 + m->y[r % n] + m->u[(3 * r) % n] + m->v[(5 * r) % n];
  }
  printf("%u\n", sum);
  free(m->r);
  free(m->g);
  free(m->b);
  free(m->y);
  free(m->u);
  free(m->v);
  free(m);
  return 0;
}
