// A global's destructor searches a table that has been destroyed.
// RUN: %with-each-compiler '$CXX -O2 $SRC && ./a.out'
// CHECK: erased 0
// CHECK-NEXT: erased 0
// CHECK-NEXT: erased 0
// CHECK-NEXT: size 0

#include <cstdio>
#include <string>
#include <unordered_map>
static std::unordered_map<int, std::string> &registry() {
  static std::unordered_map<int, std::string> r;
  return r;
}
struct Client { // Constructed before the registry, so destroyed after it.
  ~Client() {
    for (int i = 0; i < 3; ++i)
      printf("erased %zu\n", registry().erase(i));
    printf("size %zu\n", registry().size());
  }
} client;
int main() {
  for (int i = 0; i < 50000; ++i)
    registry()[i] = std::string(40, 'x');
}
