// Where a shortcut is taken, and where it must not be.
// DEFINE: %{emit} = mem-c++ -O1 -fno-inline -S -emit-llvm %s -o %t.ll
// RUN: %{emit} -std=c++11
// RUN: FileCheck %s --check-prefix=TAKEN <%t.ll
// RUN: %{emit} -std=c++20 -DKEPT
// RUN: FileCheck %s --check-prefix=KEPT <%t.ll
// RUN: %{emit} -fsanitize=address
// RUN: FileCheck %s --check-prefix=NONE <%t.ll
// RUN: %{emit} -DOWN_NEW
// RUN: FileCheck %s --check-prefix=NONE <%t.ll
// RUN: %{emit} -D_GLIBCXX_USE_CXX11_ABI=0
// RUN: FileCheck %s --check-prefix=OLD <%t.ll
// RUN: %{emit} -std=c++20 -DOWN_MEMBER
// RUN: FileCheck %s --check-prefix=OLD <%t.ll

// KEPT-NOT: {{8__memopt(5local|9Partition|6Search)}}
// NONE-NOT: {{call .*8__memopt}}
// OLD-NOT: 8__memopt7Strings

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <list>
#include <set>
#include <span>
#include <string>
#include <vector>

#ifdef OWN_NEW
void *operator new(size_t bytes) { return std::malloc(bytes); }
#endif

#ifdef OWN_MEMBER
template <>
constexpr void std::string::swap(std::string &other) noexcept {}
void exchange(std::string &a, std::string &b) { a.swap(b), a += b; }
#endif

#ifndef KEPT
// TAKEN-DAG: call {{.*}}8__memopt9Partition
void sortNumbers(int *first, int *last) { std::sort(first, last); }
// TAKEN-DAG: call {{.*}}8__memopt5local
void sortByLambda(std::vector<std::string> &all) {
  std::sort(all.begin(), all.end(),
            [](const std::string &a, const std::string &b) {
              return a.size() < b.size();
            });
}
// TAKEN-DAG: call {{.*}}8__memopt6Search{{.*}}skipBlocks
bool holds(const std::vector<int> &all, int wanted) {
  return std::find(all.begin(), all.end(), wanted) != all.end();
}
// TAKEN-DAG: call {{.*}}8__memopt9ListLinks{{.*}}_M_hook
void push(std::list<int> &list) { list.push_back(1); }
// TAKEN-DAG: call {{.*}}8__memopt9TreeLinks
int second(const std::set<int> &set) { return *++set.begin(); }
#else
extern long calls;
bool isBefore(int a, int b);

void comparatorsWithEffects(int *first, int *last) {
  std::sort(first, last, [](int a, int b) { return ++calls, a < b; });
  std::sort(first, last, [](int a, int b) { return a ? a < b : throw 1; });
  std::sort(first, last, [](int a, int b) { return isBefore(a, b); });
  std::sort(first, last, isBefore);
}
void comparatorWithCopy(int *first, int *last, const std::vector<int> &ranks) {
  std::sort(first, last, [ranks](int a, int b) { return ranks[a] < ranks[b]; });
}

struct OwnSwap {
  int key;
  bool operator<(const OwnSwap &other) const { return key < other.key; }
  friend void swap(OwnSwap &a, OwnSwap &b) noexcept;
};
struct OwnMove {
  int key;
  OwnMove(OwnMove &&) noexcept;
  OwnMove &operator=(OwnMove &&) = default;
  bool operator<(const OwnMove &other) const { return key < other.key; }
};
void ownSwaps(OwnSwap *a, OwnMove *b, std::pair<OwnSwap, int> *c, int count) {
  std::sort(a, a + count);
  std::sort(b, b + count);
  std::sort(c, c + count);
}
void notContiguous(std::deque<int> &all) { std::sort(all.begin(), all.end()); }

// The array may end before `first + 1000`.
const int *findInArray(const int *first) {
  return std::find(first, first + 1000, 0);
}
const char *findInSpan(std::span<const char> text) {
  return &*std::find(text.begin(), text.end(), 0);
}
// The conversion reads each object, and those after the match may be gone.
struct Base {};
struct Derived : virtual Base {};
bool findsBase(const std::vector<Derived *> &all, Base *wanted) {
  return std::find(all.begin(), all.end(), wanted) != all.end();
}
struct Compared {
  bool operator==(int number) const;
};
bool ownEquality(const std::vector<Compared> &all) {
  return std::find(all.begin(), all.end(), 0) != all.end();
}
#endif
