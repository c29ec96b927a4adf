// To fill a table that is not lifted in the order of another, of the same
// capacity, takes few comparisons for each key.

// RUN: clang++ -std=c++20 -O2 -I%root/runtime/include %s -o %t && %t

#include <memopt/collections.hpp>

static long comparisons;

struct Equal {
  bool operator()(long a, long b) const noexcept {
    ++comparisons;
    return a == b;
  }
};

int main() {
  constexpr long kKeys = 150'000;
  memopt::unordered_set<long, std::hash<long>, Equal> first, second;
  for (long key = 0; key < kKeys; ++key) {
    first.insert(key);
    second.insert(key + kKeys);
  }
  for (long key : first)
    second.insert(key);
  return second.size() != 2 * kKeys || comparisons > 2 * kKeys;
}
