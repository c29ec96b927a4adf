// The tests' containers: ours, or with -DUSE_STD the standard ones.
#pragma once

#include <cstdint>
#include <cstdio>

#ifdef USE_STD
#include <unordered_map>
#include <unordered_set>
#include <vector>
namespace lib = std;
#else
#include <memopt/collections.hpp>
namespace lib = memopt;
#endif

template <class T>
using Vec = lib::vector<T>;
template <class K, class V>
using Map = lib::unordered_map<K, V>;
template <class K>
using Set = lib::unordered_set<K>;

#define APART __attribute__((noinline))
#define SHOW(value) std::printf("%s: %lld\n", __func__, (long long)(value))

/// Depends on the order of the elements.
template <class T>
APART long long digest(const Vec<T> &values) {
  unsigned long long sum = values.size();
  for (const T &value : values)
    sum = sum * 31 + (long long)value;
  return sum;
}

template <class T>
APART long long digest(const Vec<Vec<T>> &rows) {
  unsigned long long sum = rows.size();
  for (const Vec<T> &row : rows)
    sum = sum * 1009 + digest(row);
  return sum;
}

template <class K>
long long digest(const Set<K> &set);

template <class K, class V>
APART long long digest(const Map<K, V> &map) {
  unsigned long long sum = map.size();
  for (const auto &[key, value] : map) {
    if constexpr (requires { value.size(); })
      sum += (unsigned long long)digest(value) * (key + 7);
    else
      sum += (unsigned long long)value * (key + 7);
  }
  return sum;
}

template <class K>
APART long long digest(const Set<K> &set) {
  unsigned long long sum = set.size();
  for (K key : set)
    sum += (unsigned long long)key * key;
  return sum;
}

/// Keeps the compiler from knowing a number.
inline int unknown(int number) {
  volatile int copy = number;
  return copy;
}
