// A static initializer searches a global table that is still zeroed.
// RUN: %with-each-compiler '$CXX -std=c++20 -O2 $SRC && ./a.out'
// CHECK: -1 1

#include <cstdio>
#include <map>
#include <string>
#include <unordered_map>
int lookup(const char *);
int early = lookup("x"); // reads the still zeroed map (formally undefined)
static std::map<std::string, int> options;
int lookup(const char *k) {
  auto it = options.find(k);
  return it == options.end() ? -1 : it->second;
}
int main() {
  options["x"] = 1;
  printf("%d %d\n", early, lookup("x"));
}
