// RUN: %check-same-behavior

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
  return v[0];
}
struct pair {
  int a, b;
};
NI int strided(struct pair *p, long i, long j) {
  p[i].a = 1;
  p[j].b = 2;
  ((int *)p)[2 * j] = 3;
  return p[i].a * 10 + p[i].b;
}
int main(void) {
  struct pair pairs[4] = {0};
  printf("%d %d %d\n", narrow(cells + 256, top), wraps(cells, -1u),
         strided(pairs, three, three));
}
