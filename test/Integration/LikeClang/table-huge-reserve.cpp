// A size that cannot be had throws what the library throws.
// RUN: %with-each-compiler '$CXX -O2 $SRC && ./a.out'
// CHECK: array length
// CHECK-NEXT: std::bad_array_new_length
// CHECK-NEXT: std::bad_array_new_length
// CHECK-NEXT: std::bad_alloc
// CHECK-NEXT: vector::_M_default_append

#include <cstdio>
#include <stdexcept>
#include <unordered_map>
#include <vector>
static std::unordered_map<int, char> g;
int main(int c, char **) {
  size_t n = -c;
  try {
    g.rehash(n);
    puts("ok");
  } catch (std::bad_array_new_length &e) {
    puts("array length");
  } catch (std::bad_alloc &e) {
    puts("bad_alloc");
  }
  try {
    g.reserve(n);
    puts("ok");
  } catch (std::exception &e) {
    puts(e.what());
  }
  try {
    g.reserve(n / 4);
    puts("ok");
  } catch (std::exception &e) {
    puts(e.what());
  }
  try {
    g.reserve(n / 32);
    puts("ok");
  } catch (std::exception &e) {
    puts(e.what());
  }
  g[1] = 2;
  fflush(stdout);
  try {
    std::unordered_map<long, std::vector<long>> m;
    m[c].resize(n);
    printf("%zu\n", m[1].size());
  } catch (std::length_error &e) {
    puts(e.what());
  }
}
