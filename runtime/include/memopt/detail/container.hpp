//===- container.hpp - What the C++ containers share ------------*- C++ -*-===//

#ifndef MEMOPT_DETAIL_CONTAINER_HPP
#define MEMOPT_DETAIL_CONTAINER_HPP

#pragma GCC system_header

#include "storage.h"

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <new>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace memopt {

template <class T>
class vector;
template <class K, class V, class Hash = std::hash<K>,
          class Equal = std::equal_to<K>>
class unordered_map;
template <class K, class Hash = std::hash<K>, class Equal = std::equal_to<K>>
class unordered_set;

namespace detail {

template <class It>
using if_iterator = typename std::iterator_traits<It>::iterator_category;

template <class T>
constexpr bool is_plain_type() {
  static_assert(sizeof(T) > 0,
                "a memopt container needs a complete element type");
  // This takes `std::pair` too, whose assignment is not trivial.
  return (std::is_copy_constructible_v<T>
              ? std::is_trivially_copy_constructible_v<T>
              : std::is_trivially_move_constructible_v<T>) &&
         std::is_trivially_destructible_v<T> &&
         alignof(T) <= alignof(std::max_align_t);
}

/// Whether a `T` moves by `memcpy` and needs no destructor.
template <class T>
inline constexpr bool is_plain = is_plain_type<T>();

/// Whether `T` is one of our containers, and not a standard one in disguise.
template <class T>
inline constexpr bool is_flat = false;
struct flat_tag {};
template <class T>
inline constexpr bool is_flat<vector<T>> =
    std::is_base_of_v<flat_tag, vector<T>>;
template <class... Ts>
inline constexpr bool is_flat<unordered_map<Ts...>> =
    std::is_base_of_v<flat_tag, unordered_map<Ts...>>;
template <class... Ts>
inline constexpr bool is_flat<unordered_set<Ts...>> =
    std::is_base_of_v<flat_tag, unordered_set<Ts...>>;

template <class T>
inline constexpr bool is_element = is_plain<T> || is_flat<T>;

template <std::size_t N>
struct bytes {
  unsigned char data[N];
};

/// A null pointer to a member is not zero, and does not cast at compile time.
template <class T, class = void>
struct has_only_numbers : std::false_type {};
template <class T>
struct has_only_numbers<
    T, std::enable_if_t<(__builtin_bit_cast(bytes<sizeof(T)>, T()), true)>>
    : std::true_type {};

/// Whether `T()` is known to be all zeros.
template <class T>
inline constexpr bool starts_as_zero =
    is_flat<T> || std::is_pointer_v<T> ||
    std::conjunction_v<std::is_trivial<T>, has_only_numbers<T>>;

template <class T>
constexpr const memopt_type *nested_type() {
  if constexpr (is_flat<T>)
    return &T::memopt_description::type;
  else
    return nullptr;
}

/// Puts `value` into an element that is zero.
template <class T>
MEMOPT_WRAPPER T &fill(void *element, T &value) noexcept {
  if constexpr (is_flat<T>)
    static_cast<T *>(element)->memopt_take(value);
  else if constexpr (std::is_trivially_move_constructible_v<T>)
    ::new (element) T(static_cast<T &&>(value));
  else
    ::new (element) T(value);
  return *static_cast<T *>(element);
}

/// As `T(args...)`, which for aggregates is C++20, and is never a cast.
template <class T, class... Args>
MEMOPT_WRAPPER T make(Args &&...args) {
  if constexpr (std::is_constructible_v<T, Args...>)
    return T(static_cast<Args &&>(args)...);
  else
    return T{static_cast<Args &&>(args)...};
}

[[noreturn, gnu::cold, gnu::noinline]] inline void
throw_out_of_range(const char *message) {
#ifdef __cpp_exceptions
  throw std::out_of_range(message);
#else
  fprintf(stderr, "%s\n", message);
  abort();
#endif
}

/// `Description::type` is the constant that each call passes.
template <class Description>
class container : public flat_tag {
public:
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using memopt_description = Description;

  MEMOPT_WRAPPER size_type size() const noexcept {
    return memopt_impl_size(&storage_, type());
  }
  [[nodiscard]] MEMOPT_WRAPPER bool empty() const noexcept {
    return size() == 0;
  }
  MEMOPT_WRAPPER size_type max_size() const noexcept {
    return PTRDIFF_MAX / 2 / (type()->entry_size + 1);
  }
  MEMOPT_WRAPPER void clear() noexcept { memopt_impl_clear(&storage_, type()); }
  MEMOPT_WRAPPER void reserve(size_type count) {
    memopt_impl_reserve(&storage_, type(), count);
  }
  MEMOPT_WRAPPER void swap(container &other) noexcept {
    memopt_impl_swap(&storage_, type(), &other.storage_);
  }
  MEMOPT_WRAPPER void memopt_take(container &other) noexcept {
    memopt_impl_move(&storage_, type(), &other.storage_);
  }

protected:
  MEMOPT_WRAPPER container() noexcept { memopt_impl_init(&storage_, type()); }
  MEMOPT_WRAPPER container(const container &other) noexcept : container() {
    *this = other;
  }
  MEMOPT_WRAPPER container(container &&other) noexcept : container() {
    memopt_take(other);
  }
  MEMOPT_WRAPPER ~container() { memopt_impl_destroy(&storage_, type()); }
  MEMOPT_WRAPPER container &operator=(const container &other) noexcept {
    memopt_impl_copy(&storage_, type(), &other.storage_);
    return *this;
  }
  MEMOPT_WRAPPER container &operator=(container &&other) noexcept {
    memopt_take(other);
    return *this;
  }

  MEMOPT_WRAPPER static constexpr const memopt_type *type() noexcept {
    return &Description::type;
  }

  memopt_storage storage_;
};

} // namespace detail
} // namespace memopt

#endif // MEMOPT_DETAIL_CONTAINER_HPP
