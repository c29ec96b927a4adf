// Each reason for which a table stays the library's.
// RUN: %compare | FileCheck %s
// RUN: mem-c++ -std=c++20 -O2 %remarks -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=FILE
// RUN: mem-c++ -std=c++20 -O2 %remarks -c %s -o %t.o -fcoll-any-order 2>&1 | FileCheck %s --check-prefix=ANY
// RUN: mem-c++ -std=c++20 -O2 %remarks -c %s -o %t.o -fsanitize=address 2>&1 | FileCheck %s --check-prefix=CHECKED
// RUN: mem-c++ -std=c++20 -O2 %remarks -c %s -o %t.o -D_GLIBCXX_DEBUG 2>&1 | not grep -F '[-Rpass='
// RUN: mem-c++ -std=c++20 -O2 %remarks -c %s -o %t.o -DOWN_NEW 2>&1 | FileCheck %s --check-prefix=NEW
// CHECKED-NOT: [-Rpass=
// CHECKED:     stays the library's: a sanitizer is in use
// CHECKED-NOT: [-Rpass=
// NEW-NOT:     [-Rpass=
// NEW:         stays the library's: the program defines its own operator new
// NEW-NOT:     [-Rpass=

#include "Inputs/show.h"

#include <cstdlib>
#include <memory_resource>

#ifdef OWN_NEW
void *operator new(std::size_t bytes) { return std::malloc(bytes); }
#endif

// FILE: :[[@LINE+2]]:{{.*}} through 'shared'{{.*}}; give that internal linkage, or build with -flto
// CHECK-DAG: :[[@LINE+1]]:{{.*}} 'shared': table is a flat index
std::unordered_map<int, Own<0>> shared;

// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: a container of its type is reached through a cast
static std::unordered_map<int, Own<1>> cast;
static void *volatile opaque = &cast;

// ANY: :[[@LINE+2]]:{{.*}} in the order of insertion
// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: it is traversed{{.*}}, and elements are erased; if the order does not matter, use -fcoll-any-order
static std::unordered_map<int, Own<2>> erased;

// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: its member 'bucket_size' is used
static std::unordered_map<int, Own<3>> bucketed;

static int hashes;
struct CountingHash {
  std::size_t operator()(int key) const { return ++hashes, key; }
};
// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: its hash or equality may write memory or throw
static std::unordered_set<int, CountingHash> counted;

struct SeededHash {
  std::size_t seed = 5;
  std::size_t operator()(int key) const { return key * seed; }
};
// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: its hash, equality or order has state
static std::unordered_set<int, SeededHash> seeded;

// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: it has an allocator other than std::allocator
static std::pmr::unordered_map<int, int> pooled;

// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: its elements need more than 8 bytes of alignment
static std::unordered_map<int, long double> aligned;

struct ByTens {
  bool operator()(int a, int b) const { return a / 10 < b / 10; }
};
// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: its keys have an order of their own
static std::set<int, ByTens> coarse;

// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: it is ordered, and its keys hold pointers
static std::set<std::string_view> views;

// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: the program casts 'const' away from its type of keys
static std::set<std::string> drained;

// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: its member '_S_get_tree' is used
static std::map<int, Own<4>, std::greater<>> source;
static std::map<int, Own<4>> merged;

template <>
void std::unordered_map<int, Own<5>>::clear() noexcept {
  SHOW(size());
}
// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: the program has its own specialization of it, or of a member
static std::unordered_map<int, Own<5>> special;

// CHECK-DAG: :[[@LINE+1]]:{{.*}} table stays the library's: its elements are large
static std::unordered_map<int, char[2000]> large;

int main() {
  for (int i = 0; i < 50; ++i) {
    shared[i], cast[i], erased[i * 7], bucketed[i], pooled[i], aligned[i];
    source[i], special[i], large[i];
    counted.insert(i), seeded.insert(i), coarse.insert(i);
    views.insert(i % 2 ? "odd" : "even");
    drained.insert("a key that is long enough for the heap " +
                   std::to_string(i));
  }
  erased.erase(14);
  merged.merge(source);
  special.clear();
  auto found = drained.find("a key that is long enough for the heap 7");
  std::string taken = std::move(const_cast<std::string &>(*found));
  drained.erase(found);
  SHOW(digest(erased) + bucketed.bucket_size(3) + hashes + coarse.size() +
       views.size() + merged.size() + drained.size() + taken.size());
}
