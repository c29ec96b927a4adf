// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a load of copied bytes sees the source as it was at the copy, at the
// right offset, whatever type it had, and also where the two ranges overlap. A
// value from an earlier iteration must come from the right one.
#include <stdio.h>
#include <string.h>
#define NI __attribute__((noinline))
static volatile int one = 1, nine = 9;
NI static int source_changes(int *from, int *to, int v) {
  from[1] = v;
  memcpy(to, from, 12);
  from[1] = -v;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return to[1];
}
NI static int shifted(int *v, int n) {
  v[0] = 1, v[1] = 2, v[2] = 3, v[3] = 4;
  int sum = 0;
  do {
    memmove(v + 1, v, 12);
    v[0] = n;
    // SAFE-DAG: line [[@LINE+1]]: Forwarded
    sum = sum * 3 + v[2];
  } while (--n);
  return sum + v[3];
}
NI static int other_type(float *from, float *same, int *to) {
  *from = 1;
  *same = 2;
  memcpy(to, from, 12);
  return *to;
}
NI static long three_back(long *v, long n) {
  v[0] = 1, v[1] = 2, v[2] = 5;
  for (long i = 3; i < n; i++)
    // SAFE-DAG: line [[@LINE+1]]: Forwarded
    v[i] = v[i - 3] * 7 + v[i - 2] * 3 - v[i - 1];
  return v[n - 1];
}
int main(void) {
  int a[8] = {0}, b[8] = {0};
  float f[4] = {0};
  long v[9];
  printf("%d\n", source_changes(a, b, nine));
  printf("%d\n", shifted(a, nine));
  printf("%d\n", other_type(f, f + one - 1, b));
  printf("%ld\n", three_back(v, nine));
}
