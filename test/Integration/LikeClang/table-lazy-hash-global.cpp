// A hash reads a global, which is gone when the table is traversed.
// RUN: %with-each-compiler '$CXX -std=c++20 -O2 $SRC && ./a.out'
// CHECK: name7 name8 name6 name5 name4 name3 name2 name1 name0

#include <cstdio>
#include <string>
#include <unordered_set>
#include <vector>
static std::vector<std::string> pool;
struct H {
  size_t operator()(int i) const { return std::hash<std::string>()(pool[i]); }
};
struct Q {
  bool operator()(int a, int b) const { return pool[a] == pool[b]; }
};
int main() {
  std::unordered_set<int, H, Q> ids;
  for (int i = 0; i < 12; i++) {
    pool.push_back("name" + std::to_string(i % 9));
    ids.insert(i);
  }
  std::vector<std::string> out = std::move(pool); // only traversed from here on
  for (int i : ids)
    printf("%s ", out[i].c_str());
  puts("");
}
