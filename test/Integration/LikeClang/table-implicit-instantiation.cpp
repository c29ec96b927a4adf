// Another file needs a template that only this one instantiates.
// RUN: %with-each-compiler 'clang++ -std=c++20 -O2 -DOTHER -c $SRC -o other.o && $CXX -std=c++20 -O2 $SRC other.o && ./a.out'
// CHECK: 2

#include <cstdio>
#include <unordered_map>
template <class T>
int distinct(const T *, int);
#ifdef OTHER
int main() {
  int a[] = {1, 2, 1};
  printf("%d\n", distinct(a, 3));
}
#else
#include <set>
#include <string>
template <class T>
int distinct(const T *p, int n) {
  std::set<std::string> s;
  for (int i = 0; i < n; i++)
    s.insert(std::to_string(p[i]));
  return s.size();
}
int use(const int *p, int n) { return distinct(p, n) + distinct(p + 1, n - 1); }
#endif
