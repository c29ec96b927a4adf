// A part of a key changes in a way that keeps the order.
// RUN: %with-each-compiler '$CXX -std=c++20 -O2 $SRC && ./a.out'
// CHECK: 100 1 1

#include <compare>
#include <cstdio>
#include <set>
#include <unordered_map>
struct Span {
  int lo;
  mutable int hi;
  auto operator<=>(const Span &) const = default;
};
int main() {
  std::set<std::pair<int, int>> s;
  std::set<Span> t;
  int n = 0;
  for (int i = 0; i < 50; i++) {
    s.insert({i * 10, i * 10 + 1});
    t.insert({i * 10, i * 10 + 1});
  }
  for (int i = 0; i < 500; i++)
    n += s.count({i, i + 1}) + t.count({i, i + 1});
  for (auto &p : s)
    const_cast<int &>(p.second) += 2; // keeps the order
  for (auto &p : t)
    p.hi += 2;
  printf("%d %zu %zu\n", n, s.count({10, 13}), t.count({10, 13}));
}
