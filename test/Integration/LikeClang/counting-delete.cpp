// Only operator delete is replaced.
// RUN: %with-each-compiler '$CXX -O2 -DPART2 -c $SRC -o b.o && $CXX -O2 $SRC b.o && ./a.out'
// CHECK: 1 1
// CHECK-NEXT: deleted 1

#ifdef PART2
#include <cstdio>
#include <cstdlib>
static long n;
void operator delete(void *p) noexcept {
  n++;
  free(p);
}
void operator delete(void *p, size_t) noexcept {
  n++;
  free(p);
}
struct S {
  ~S() { printf("deleted %d\n", n > 0); }
} s;
#else
#include <cstdio>
#include <unordered_map>
#include <vector>
int main(int c, char **) {
  std::unordered_map<int, int> u;
  std::vector<int> v;
  for (int i = 0; i < 100000 * c; i++) {
    u[i * 7] += i;
    v.push_back(i);
  }
  std::printf("%d %d\n", u[7], v[c]);
}
#endif
