// The library's containers never call realloc, so a wrapper of it may fail.
// RUN: %with-each-compiler '$CXX -O2 $SRC -Wl,--wrap=realloc && ./a.out'
// CHECK: 3334

#include <cstdio>
#include <cstdlib>
#include <unordered_map>
#include <vector>
// A test's fault injection: this program's own realloc fails.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name.
extern "C" void *__wrap_realloc(void *, size_t) { return nullptr; }
int main(int c, char **) {
  std::unordered_map<int, std::vector<int>> g;
  for (int i = 0; i < 10000; ++i)
    g[i % (c + 2)].push_back(i);
  printf("%zu\n", g[0].size());
}
