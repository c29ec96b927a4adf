// A new-handler clears the table for which memory is wanted.
// RUN: %with-each-compiler '$CXX -O2 $SRC && ./a.out'
// CHECK: 1 100

#include <cstdio>
#include <new>
#include <string>
#include <sys/resource.h>
#include <unordered_map>
static std::unordered_map<long, std::string> cache;
static bool evicted;
int main() {
  rlimit r{60 << 20, 60 << 20};
  setrlimit(RLIMIT_AS, &r);
  std::set_new_handler([] {
    cache.clear();
    evicted = true;
  });
  for (long i = 0; i < 3000000; ++i)
    cache.try_emplace(i, 100, 'x');
  printf("%d %zu\n", evicted, cache.at(2999999).size());
}
