//===- keys.hpp - How a table hashes and compares its keys ------*- C++ -*-===//

#ifndef MEMOPT_DETAIL_KEYS_HPP
#define MEMOPT_DETAIL_KEYS_HPP

#pragma GCC system_header

#include "container.hpp"

#include <array>

namespace memopt::detail {

template <class K, class = void>
inline constexpr bool overloads_equality = false;
template <class K>
inline constexpr bool
    overloads_equality<K, std::void_t<decltype(operator==(K(), K()))>> = true;

/// Whether two `K` are equal exactly if their bytes are, padding apart.
template <class K>
inline constexpr bool is_bytewise =
    std::is_integral_v<K> || std::is_pointer_v<K>;
template <class K>
constexpr bool is_bytewise_type() {
  if constexpr (std::is_enum_v<K>)
    return !overloads_equality<K>;
  else
    return is_bytewise<K>;
}
template <class A, class B>
inline constexpr bool is_bytewise<std::pair<A, B>> =
    is_bytewise_type<A>() && is_bytewise_type<B>();
template <class T, std::size_t N>
inline constexpr bool is_bytewise<std::array<T, N>> = N > 0 &&
                                                      std::is_scalar_v<T> &&
                                                      is_bytewise_type<T>();

template <class K, class Equal>
inline constexpr bool has_usual_equality =
    std::is_same_v<Equal, std::equal_to<K>> ||
    std::is_same_v<Equal, std::equal_to<>>;

template <class K>
inline constexpr bool is_float_key =
    std::is_same_v<K, float> || std::is_same_v<K, double>;

/// Whether the table needs neither the hash nor the equality that it is given.
template <class K, class Equal>
inline constexpr bool is_builtin_key =
    has_usual_equality<K, Equal> && (is_bytewise_type<K>() || is_float_key<K>);

template <class T>
inline constexpr bool is_stateless =
    std::is_empty_v<T> && std::is_default_constructible_v<T>;

template <class K, class Hash, class Equal>
constexpr bool is_key_type() {
  if constexpr (!is_plain<K>)
    return false;
  else if constexpr (is_builtin_key<K, Equal>)
    // Code that passes a hash object needs the standard constructors.
    return std::is_same_v<Hash, std::hash<K>> || is_stateless<Hash>;
  else
    return is_stateless<Hash> && is_stateless<Equal>;
}
template <class K, class Hash, class Equal>
inline constexpr bool is_key = is_key_type<K, Hash, Equal>();

template <class K, class Hash, class Equal>
struct key_traits {
  static std::size_t hash(const void *key) noexcept {
    return Hash()(*static_cast<const K *>(key));
  }
  static int equal(const void *a, const void *b) noexcept {
    return bool(
        Equal()(*static_cast<const K *>(a), *static_cast<const K *>(b)));
  }

  static constexpr memopt_type describe(std::size_t entry_size,
                                        std::size_t value_offset,
                                        std::size_t value_size,
                                        const memopt_type *nested) {
    memopt_type type = {MEMOPT_COMMON_FLAGS | MEMOPT_IS_TABLE,
                        entry_size,
                        sizeof(K),
                        value_offset,
                        value_size,
                        nested,
                        nullptr,
                        nullptr};
    if constexpr (is_builtin_key<K, Equal>) {
      type.flags |= is_float_key<K> ? MEMOPT_FLOAT_KEY : 0;
    } else {
      type.hash = hash;
      type.equal = equal;
      type.flags |= MEMOPT_OWN_EQUALITY;
      // Only clang can tell, so the table that is not lifted does not use this.
#if __has_builtin(__is_trivially_equality_comparable)
      if (has_usual_equality<K, Equal> && __is_trivially_equality_comparable(K))
        type.flags &= ~std::size_t(MEMOPT_OWN_EQUALITY);
#endif
    }
    return type;
  }
};

template <class K>
MEMOPT_WRAPPER void copy_key(unsigned char *to, const K &key) noexcept {
  __builtin_memcpy(to, __builtin_addressof(key), sizeof(K));
}
template <class A, class B>
MEMOPT_WRAPPER void copy_key(unsigned char *to,
                             const std::pair<A, B> &key) noexcept {
  using pair = std::pair<A, B>;
  if constexpr (is_bytewise<pair>) {
    __builtin_memset(to, 0, sizeof(pair));
    detail::copy_key(to, key.first);
    detail::copy_key(to + offsetof(pair, second), key.second);
  } else {
    __builtin_memcpy(to, &key, sizeof(pair));
  }
}

/// A copy of a key, with zeros for padding. Only the copy's address is passed
/// on, so the key itself can stay in a register, or be an element.
template <class K>
struct key_slot {
  MEMOPT_WRAPPER explicit key_slot(const K &key) noexcept {
    if constexpr (std::is_scalar_v<K>)
      ::new (data) K(key);
    else
      detail::copy_key(data, key);
  }

  alignas(K) unsigned char data[sizeof(K)];
};

} // namespace memopt::detail

#endif // MEMOPT_DETAIL_KEYS_HPP
