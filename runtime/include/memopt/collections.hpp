//===- collections.hpp - Containers that waive their order ------*- C++ -*-===//
//
// `memopt::vector`, `memopt::unordered_map` and `memopt::unordered_set` are the
// standard containers, with two additions. mem-c++ may change the order in
// which a map or a set is traversed, and pairs and arrays have a default hash.
// They build with any g++ or clang++ from C++17 on. See docs/containers.md.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_COLLECTIONS_HPP
#define MEMOPT_COLLECTIONS_HPP

#pragma GCC system_header

#include <array>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace memopt {
namespace detail {

template <class K>
struct choose_hash {
  using type = std::hash<K>;
};

struct hash_parts {
  template <class K>
  static std::size_t add(std::size_t state, const K &part) {
    state = (state + typename choose_hash<K>::type()(part)) *
            std::size_t(0x9e3779b97f4a7c15);
    return state ^ state >> sizeof state * 4;
  }
  template <class A, class B>
  std::size_t operator()(const std::pair<A, B> &key) const {
    return add(add(0, key.first), key.second);
  }
  template <class T, std::size_t N>
  std::size_t operator()(const std::array<T, N> &key) const {
    std::size_t state = 0;
    for (const T &part : key)
      state = add(state, part);
    return state;
  }
};

/// A hash that the program has given to a pair or an array comes first.
template <class K>
using hash_or_parts =
    std::conditional<std::is_default_constructible_v<std::hash<K>>,
                     std::hash<K>, hash_parts>;
template <class A, class B>
struct choose_hash<std::pair<A, B>> : hash_or_parts<std::pair<A, B>> {};
template <class T, std::size_t N>
struct choose_hash<std::array<T, N>> : hash_or_parts<std::array<T, N>> {};

} // namespace detail

// Each class inherits all but the members that must name it. A constructor
// from the standard container is a template so that it takes no braced list.
#define MEMOPT_DERIVE(name, Element)                                           \
  using base::base;                                                            \
  name() = default;                                                            \
  name(std::initializer_list<Element> values) : base(values) {}                \
  template <class Base,                                                        \
            class =                                                            \
                std::enable_if_t<std::is_same_v<std::decay_t<Base>, base>>>    \
  name(Base &&other) : base(static_cast<Base &&>(other)) {}                    \
  name &operator=(std::initializer_list<Element> values) {                     \
    base::operator=(values);                                                   \
    return *this;                                                              \
  }                                                                            \
  friend void swap(name &a, name &b) noexcept(noexcept(a.swap(b))) {           \
    a.swap(b);                                                                 \
  }

template <class T>
class vector : public std::vector<T> {
  using base = std::vector<T>;

public:
  MEMOPT_DERIVE(vector, T)
};

template <class T>
vector(std::size_t, const T &) -> vector<T>;
template <class It,
          class = typename std::iterator_traits<It>::iterator_category>
vector(It, It) -> vector<typename std::iterator_traits<It>::value_type>;

template <class K, class V, class Hash = typename detail::choose_hash<K>::type,
          class Equal = std::equal_to<K>>
class unordered_map : public std::unordered_map<K, V, Hash, Equal> {
  using base = std::unordered_map<K, V, Hash, Equal>;

public:
  MEMOPT_DERIVE(unordered_map, typename base::value_type)
#ifndef __cpp_lib_erase_if
  bool contains(const K &key) const { return this->count(key); }
#endif
};

template <class K, class Hash = typename detail::choose_hash<K>::type,
          class Equal = std::equal_to<K>>
class unordered_set : public std::unordered_set<K, Hash, Equal> {
  using base = std::unordered_set<K, Hash, Equal>;

public:
  MEMOPT_DERIVE(unordered_set, K)
#ifndef __cpp_lib_erase_if
  bool contains(const K &key) const { return this->count(key); }
#endif
};

#undef MEMOPT_DERIVE

} // namespace memopt

#endif // MEMOPT_COLLECTIONS_HPP
