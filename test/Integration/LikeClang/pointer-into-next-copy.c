// A pointer into a temporary sees the copy that the next iteration makes.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: {{^}}234{{$}}

#include <stdio.h>
struct s {
  int v[32];
};
struct s a[4];
__attribute__((noinline)) int f(const struct s *a, int n, int k, const int *p) {
  struct s t;
  int sum = 0;
  for (int i = 0; i < n; i++) {
    t = a[i];
    sum = sum * 10 + *p; /* from the 2nd iteration, a field of the current t */
    p = &t.v[(k + i) & 31];
  }
  return sum;
}
int main(int c, char **v) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 32; j++)
      a[i].v[j] = i + 1;
  int z = 0;
  printf("%d\n", f(a, 3 + c, c, &z));
}
