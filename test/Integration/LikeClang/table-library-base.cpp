// Another file finds a table's owner from a base in the library.
// RUN: %with-each-compiler 'clang++ -std=c++20 -O2 -DOTHER -c $SRC -o other.o && $CXX -std=c++20 -O2 $SRC other.o && ./a.out'
// CHECK: 1
// CHECK: 2

#include <cstdio>
#include <map>
#include <stdexcept>
#include <unordered_map>
struct Error : std::runtime_error {
  using runtime_error::runtime_error;
  std::map<int, int> info;
};
void report(const std::exception &);
#ifdef OTHER
void report(const std::exception &e) {
  if (auto *p = dynamic_cast<const Error *>(&e)) {
    printf("%zu\n", p->info.size());
    for (auto &i : p->info)
      printf("%d\n", i.second);
  }
}
#else
int main() {
  Error e("x");
  e.info[1] = 2;
  report(e);
}
#endif
