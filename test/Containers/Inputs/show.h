// What the tests of the standard containers share.
#pragma once

#include <cstdio>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#define APART __attribute__((noinline))
#define SHOW(value) std::printf("%s: %lld\n", __func__, (long long)(value))

/// Keeps the compiler from knowing a number.
inline int unknown(int number) {
  volatile int copy = number;
  return copy;
}

/// A type of its own for each case, since all tables of a type change together.
template <int>
struct Own {
  int number;
};

/// Depends on the order of the keys.
template <class Map>
unsigned long digest(const Map &map) {
  unsigned long sum = 0;
  for (const auto &entry : map)
    sum = sum * 31 + std::hash<typename Map::key_type>()(entry.first);
  return sum;
}
