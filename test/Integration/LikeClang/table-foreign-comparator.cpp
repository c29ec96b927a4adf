// The equality or order of a table takes another type than its keys have.
// RUN: %with-each-compiler '$CXX -std=c++20 -O2 $SRC && ./a.out'
// CHECK: 1 1 1

#include <cstdio>
#include <map>
#include <new>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>
int main() {
  char a[] = "key", b[] = "key";
  std::unordered_map<const char *, int, std::hash<std::string_view>,
                     std::equal_to<std::string_view>>
      u;
  u[a]++;
  u[b]++;
  std::map<const char *, int, std::less<std::string_view>> m;
  m[a]++;
  m[b]++;
  std::set<long long, std::greater<int>> s;
  s.insert(1);
  s.insert(1 + (1LL << 32));
  printf("%zu %zu %zu\n", u.size(), m.size(), s.size());
}
