// Selects the containers that a workload is built on: -DUSE_STD (the default),
// -DUSE_ABSL, -DUSE_BOOST or -DUSE_MEMOPT. No workload's output depends on
// iteration order, so every choice prints the same line.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#if defined(USE_MEMOPT)
#include <memopt/collections.hpp>
template <class T>
using Vec = memopt::vector<T>;
template <class K, class V>
using Map = memopt::unordered_map<K, V>;
template <class K>
using Set = memopt::unordered_set<K>;
#else
#include <vector>
template <class T>
using Vec = std::vector<T>;
#if defined(USE_ABSL)
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
template <class K, class V>
using Map = absl::flat_hash_map<K, V>;
template <class K>
using Set = absl::flat_hash_set<K>;
#elif defined(USE_BOOST)
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
template <class K, class V>
using Map = boost::unordered_flat_map<K, V>;
template <class K>
using Set = boost::unordered_flat_set<K>;
#else
#include <unordered_map>
#include <unordered_set>
template <class K, class V>
using Map = std::unordered_map<K, V>;
template <class K>
using Set = std::unordered_set<K>;
#endif
#endif

using u64 = std::uint64_t;

/// Spreads small numbers over 64 bits, as database or network ids are.
inline u64 sparseId(u64 n) {
  n = (n + 1) * 0x9e3779b97f4a7c15ULL;
  n = (n ^ (n >> 31)) * 0xd6e8feb86659fd93ULL;
  return n ^ (n >> 29);
}

struct Random {
  u64 counter = 1ULL << 40;
  u64 below(u64 bound) { return sparseId(++counter) % bound; }
};

/// The problem size: the first argument, or `fallback`.
inline u64 problemSize(int argc, char **argv, u64 fallback) {
  return argc > 1 ? std::strtoull(argv[1], nullptr, 10) : fallback;
}

inline void printResult(u64 checksum) {
  std::printf("%llu\n", static_cast<unsigned long long>(checksum));
}
