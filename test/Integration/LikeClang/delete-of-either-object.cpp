// Two small objects may both reach one delete.
// RUN: %with-each-compiler '$CXX -O2 $SRC && ./a.out'
// CHECK: {{^}}9 8{{$}}

#include <cstdio>
struct S {
  int v[8];
};
__attribute__((noinline)) static S *orNew(S *p, int k) {
  if (k > 1)
    return p;
  S *q = new S;
  q->v[k] = 7;
  return q;
}
__attribute__((noinline)) static void fill(S *p, int k) {
  for (int i = 0; i < 8; i++)
    p->v[i] = k + i;
}
__attribute__((noinline)) int run(int k) {
  S *p = new S;
  fill(p, k);
  S *q = orNew(p, k);
  int r = q->v[k] + p->v[k];
  if (k <= 1)
    delete q;
  delete p;
  return r;
}
int main(int c, char **) { printf("%d %d\n", run(c), run(c + 1)); }
