// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: i + 1 is not one element further where it wraps, and indices that
// differ as values can be equal.
#include <stdio.h>
#define NI __attribute__((noinline))
static int cells[512];
static volatile int top = 127, three = 3;
NI int narrow(int *middle, signed char i) {
  middle[i + 1] = 1;
  middle[(signed char)(i + 1)] = 2;
  return middle[i + 1];
}
NI int wraps(int *v, unsigned i) {
  v[0] = 1;
  v[i + 1] = 2;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  return v[0];
}
struct pair {
  int a, b;
};
NI int strided(struct pair *p, long i, long j) {
  p[i].a = 1;
  p[j].b = 2;
  ((int *)p)[2 * j] = 3;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  return p[i].a * 10 + p[i].b;
}

// Safe: a signed sum does not wrap.
NI int no_wrap(int *v, long i) {
  v[i] = 1;
  v[i + 1] = 2;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return v[i];
}

int main(void) {
  printf("%d\n", no_wrap((int[8]){0}, three));

  struct pair pairs[4] = {0};
  printf("%d %d %d\n", narrow(cells + 256, top), wraps(cells, -1u),
         strided(pairs, three, three));
}
