// Opportunity: each particle's prev_x and prev_y are kept for a renderer this
// build lacks; nothing in the program reads them. Needs: whole-program ref sets
// per field of an array of structs; then deleting the stores.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 1024, vReps = 3000;
struct particle {
  unsigned x, prev_x, vx, y, prev_y, vy, last_step;
};

static NOINLINE void kernel(struct particle *p, int n, unsigned step) {
  for (int i = 0; i < n; i++) {
#ifndef IDEAL
    p[i].prev_x = p[i].x;
    p[i].prev_y = p[i].y;
    p[i].last_step = step;
#endif
    p[i].x += p[i].vx;
    p[i].y += p[i].vy ^ step;
  }
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  struct particle *p = calloc(n, sizeof *p);
  if (!p)
    abort();
  for (int i = 0; i < n; i++) {
    p[i].vx = i * 7;
    p[i].vy = i * 13 + 1;
  }
  for (int r = 0; r < reps; r++)
    kernel(p, n, r);
  for (int i = 0; i < n; i++)
    sum = sum * 31 + p[i].x + p[i].y;
  printf("%u\n", sum);
  free(p);
  return 0;
}
