//===- collections.hpp - Containers that mem-c++ can lift -------*- C++ -*-===//
//
// `memopt::vector`, `memopt::unordered_map` and `memopt::unordered_set` follow
// the standard containers, and build with any g++ or clang++ from C++17 on.
// docs/containers.md lists the differences, and what keeps one from lifting.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_COLLECTIONS_HPP
#define MEMOPT_COLLECTIONS_HPP

#pragma GCC system_header

#include "detail/table.hpp"
#include "detail/vector.hpp"

#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace memopt {
namespace detail {

/// `Flat` if it can hold the elements, and otherwise the standard container.
template <bool Fits, class Flat, class Standard>
struct choose {
#ifdef MEMOPT_REQUIRE_LIFT
  static_assert(Fits, "-fcoll-require-lift: a memopt container is lifted only "
                      "if its keys are trivially copyable, and its elements "
                      "are too or are such containers");
#endif
  using type = std::conditional_t<Fits, Flat, Standard>;
};

template <class T>
using vector_base =
    typename choose<is_element<T>, flat_vector<T>, std::vector<T>>::type;

template <class K, class V, class Hash, class Equal>
using map_base = typename choose<is_key<K, Hash, Equal> && is_element<V>,
                                 flat_map<K, V, Hash, Equal>,
                                 std::unordered_map<K, V, Hash, Equal>>::type;

template <class K, class Hash, class Equal>
using set_base =
    typename choose<is_key<K, Hash, Equal>, flat_set<K, Hash, Equal>,
                    std::unordered_set<K, Hash, Equal>>::type;

} // namespace detail

template <class T>
class vector : public detail::vector_base<T> {
  using base = detail::vector_base<T>;

public:
  using base::base;
  MEMOPT_WRAPPER vector() noexcept {}
  MEMOPT_WRAPPER vector(std::initializer_list<T> values) : base(values) {}
  MEMOPT_WRAPPER friend void swap(vector &a, vector &b) noexcept { a.swap(b); }
};

template <class T>
vector(std::size_t, const T &) -> vector<T>;
template <class It, class = detail::if_iterator<It>>
vector(It, It) -> vector<typename std::iterator_traits<It>::value_type>;

template <class K, class V, class Hash, class Equal>
class unordered_map : public detail::map_base<K, V, Hash, Equal> {
  using base = detail::map_base<K, V, Hash, Equal>;

public:
  using base::base;
  MEMOPT_WRAPPER unordered_map() {}
  MEMOPT_WRAPPER bool contains(const K &key) const { return this->count(key); }
  MEMOPT_WRAPPER friend void swap(unordered_map &a, unordered_map &b) noexcept {
    a.swap(b);
  }
};

template <class K, class Hash, class Equal>
class unordered_set : public detail::set_base<K, Hash, Equal> {
  using base = detail::set_base<K, Hash, Equal>;

public:
  using base::base;
  MEMOPT_WRAPPER unordered_set() {}
  MEMOPT_WRAPPER bool contains(const K &key) const { return this->count(key); }
  MEMOPT_WRAPPER friend void swap(unordered_set &a, unordered_set &b) noexcept {
    a.swap(b);
  }
};

} // namespace memopt

#endif // MEMOPT_COLLECTIONS_HPP
