// A replaced operator new puts a word before each block.
// RUN: %with-each-compiler '$CXX -O2 -DPART2 -c $SRC -o b.o && $CXX -O2 $SRC b.o && ./a.out'
// CHECK: 20000100000 100000

#ifdef PART2
#include <cstdlib>
#include <new>
size_t live;
void *operator new(size_t n) {
  auto *p = (size_t *)malloc(n + 8);
  if (!p)
    throw std::bad_alloc();
  live += *p = n;
  return p + 1;
}
void operator delete(void *q) noexcept {
  if (!q)
    return;
  auto *p = (size_t *)q - 1;
  live -= *p;
  free(p);
}
void operator delete(void *q, size_t) noexcept { operator delete(q); }
#else
#include <algorithm>
#include <cstdio>
#include <unordered_map>
#include <unordered_set>
#include <vector>
struct P {
  long a, b, c, d;
};
int main(int c, char **) {
  std::unordered_map<long, long> m;
  std::vector<P> v;
  std::unordered_map<int, std::vector<int>> g;
  std::unordered_set<unsigned> s;
  for (long i = 0; i < 100000 * c; ++i) {
    m[i * 7919 % 100003 * 1000003] += i;
    v.push_back({i, i, 1, 2});
    g[i % 977].push_back(i);
    s.insert(i * 2654435761u);
  }
  long t = 0;
  for (auto &e : m)
    t += e.second;
  for (auto &p : v)
    t += p.a + p.b + p.c + p.d;
  for (int i = 0; i < 977; ++i)
    for (int x : g[i])
      t += x;
  printf("%ld %zu\n", t, s.size());
}
#endif
