// Large elements move from one table to another, with room for one copy only.
// RUN: %with-each-compiler '$CXX -O2 $SRC && ./a.out'
// CHECK: 0 70 69

#include <cstdio>
#include <map>
#include <new>
#include <sys/resource.h>
struct Page {
  char bytes[1 << 20];
};
static std::map<int, Page> a;
static std::map<long, Page> b;
int main() {
  rlimit r{100 << 20, 100 << 20};
  setrlimit(RLIMIT_AS, &r);
  for (int i = 0; i < 70; ++i)
    a[i].bytes[0] = i;
  for (int i = 0; i < 70; ++i) {
    b[i] = a.at(i);
    a.erase(i);
  }
  printf("%zu %zu %d\n", a.size(), b.size(), b.at(69).bytes[0]);
}
