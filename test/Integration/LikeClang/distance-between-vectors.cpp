// A pointer is rebased from one vector's elements to another's.
// RUN: %with-each-compiler '$CXX -O2 $SRC && ./a.out'
// CHECK: {{^}}42{{$}}

#include <cstdio>
#include <cstdlib>
#include <vector>
struct S {
  std::vector<int> a, b;
};
#define N static __attribute__((noinline))
N void make(S &s, int n) {
  s.a = std::vector<int>(n);
  s.b = std::vector<int>(n);
}
N long gap(S &s) {
  return (char *)(s.b.data() + s.b.size()) - (char *)s.a.data();
}
N int poke(S &s, long d) {
  int *p = (int *)((char *)s.a.data() + d - 4);
  *p = 1;
  s.b.back() = 42;
  return *p;
}
int main(int c, char **) {
  S s;
  make(s, c + 3);
  printf("%d\n", poke(s, gap(s)));
}
