//===- Primitives.h - The operations on a lifted container ------*- C++ -*-===//
//
// The value models turn a member into calls of these functions, which
// `--convert-llvm-to-coll` turns into `coll` ops. They are only called on a
// container that is sure to be lifted.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_PRIMITIVES_H
#define MEMOPT_RUNTIME_MODELS_PRIMITIVES_H

#include "Binding.h"

namespace __memopt {

/// This has the layout of `StandardType`, in ContainerABI.h.
struct Description {
  enum : Size { IsTable = 1, IsStandard = 16, HasTwoEnds = 32 };
  Size flags, entrySize, keySize, valueOffset, valueSize;
  const Description *nested;
  Size objectSize;
};

using Cursor = long;
using Self = const void *;
using Kind = const Description *;

// These do what the `memopt_impl_` functions of storage.h do. They have no
// bodies, and are weak so that thunks link even if our passes never ran.
// NOLINTBEGIN(readability-identifier-naming): the symbols' names.
extern "C" {
[[gnu::weak]] void memopt_std_init(Self, Kind) noexcept;
[[gnu::weak]] void memopt_std_destroy(Self, Kind) noexcept;
[[gnu::weak]] Size memopt_std_size(Self, Kind) noexcept;
[[gnu::weak]] void memopt_std_clear(Self, Kind) noexcept;
[[gnu::weak]] void memopt_std_reserve(Self, Kind, Size) noexcept;
[[gnu::weak]] void memopt_std_copy(Self, Kind, Self) noexcept;
[[gnu::weak]] void memopt_std_move(Self, Kind, Self) noexcept;
[[gnu::weak]] void memopt_std_swap(Self, Kind, Self) noexcept;
[[gnu::weak]] void *memopt_std_element(Self, Kind, Size) noexcept;
[[gnu::weak]] void memopt_std_insert_zeros(Self, Kind, Size, Size) noexcept;
[[gnu::weak]] void *memopt_std_insert(Self, Kind, Size) noexcept;
[[gnu::weak]] void *memopt_std_append(Self, Kind) noexcept;
[[gnu::weak]] void memopt_std_erase_range(Self, Kind, Size, Size) noexcept;
[[gnu::weak]] void memopt_std_truncate(Self, Kind, Size) noexcept;
[[gnu::weak]] void memopt_std_pop(Self, Kind) noexcept;
[[gnu::weak]] Cursor memopt_std_find(Self, Kind, const void *) noexcept;
[[gnu::weak]] Cursor memopt_std_claim(Self, Kind, const void *) noexcept;
[[gnu::weak]] void memopt_std_erase(Self, Kind, Cursor) noexcept;
[[gnu::weak]] void memopt_std_remove(Self, Kind, const void *) noexcept;
[[gnu::weak]] Cursor memopt_std_first(Self, Kind) noexcept;

// The rest has no counterpart in C. ContainerABI.h says what each is for.
[[gnu::weak]] void memopt_std_zeros(Self, Kind, Size) noexcept;
[[gnu::weak]] void memopt_std_meet(Self, Kind, Self) noexcept;
[[gnu::weak]] void *memopt_std_bound(Self, Kind, Size) noexcept;
[[gnu::weak]] void *memopt_std_position(Self, Kind, Cursor) noexcept;
[[gnu::weak]] Cursor memopt_std_cursor(const void *) noexcept;
[[gnu::weak]] void *memopt_std_step(const void *) noexcept;
[[gnu::weak]] void memopt_std_seed(const void *, long) noexcept;
[[gnu::weak]] void memopt_std_built(Self, const void *) noexcept;
[[gnu::weak]] bool memopt_std_precedes(const void *, const void *) noexcept;
}
// NOLINTEND(readability-identifier-naming)

template <class T, bool = T::has(IsVector), bool = T::has(IsMap)>
struct Entry;
template <class T>
struct Entry<T, true, false> {
  using Mapped = typename T::Container::value_type;
  static constexpr Size kKeySize = 0, kOffset = 0, kSize = sizeof(Mapped);
};
template <class T>
struct Entry<T, false, true> {
  using Mapped = typename T::Container::mapped_type;
  static constexpr Size kKeySize = sizeof(typename T::Container::key_type),
                        kOffset = (kKeySize + alignof(Mapped) - 1) /
                                  alignof(Mapped) * alignof(Mapped),
                        kSize = sizeof(Mapped);
};
template <class T>
struct Entry<T, false, false> {
  static constexpr Size kKeySize = sizeof(typename T::Container::key_type),
                        kOffset = kKeySize, kSize = 0;
};

template <class T>
struct Described {
  static const Description kValue;
  [[gnu::always_inline]] static constexpr Kind get() { return &kValue; }
};
template <>
struct Described<void> {
  [[gnu::always_inline]] static constexpr Kind get() { return nullptr; }
};
template <class T>
const Description Described<T>::kValue = {
    Description::IsStandard | (T::has(IsVector) ? 0 : Description::IsTable) |
        (T::has(IsQueue) ? Description::HasTwoEnds : 0),
    sizeof(typename T::Container::value_type),
    Entry<T>::kKeySize,
    Entry<T>::kOffset,
    Entry<T>::kSize,
    Described<typename T::Inner>::get(),
    sizeof(typename T::Container)};

/// A `V` on its way into a container of type `T`. It is built before the
/// container changes, since the constructor may throw or read the container.
template <class T, class V>
struct Built {
  static constexpr bool kIsNested = !__is_same(typename T::Inner, void);
  union {
    V value;
  };

  template <class... Args>
  [[gnu::always_inline]] explicit Built(Self owner, Args &&...args) {
    void *room = const_cast<__remove_cv(V) *>(__builtin_addressof(value));
    if constexpr (kIsNested)
      __memopt::memopt_std_seed(room, -1);
    ::new (room) V(static_cast<Args &&>(args)...);
    // An aggregate's default for a member may be an address within it, and that
    // still counts as trivial.
    constexpr bool kOnlyCopies =
        __is_scalar(V) || (__is_trivially_constructible(V, Args && ...) &&
                           (isLike<Args, V>() && ...));
    if constexpr (!kIsNested && !kOnlyCopies)
      __memopt::memopt_std_built(owner, room);
  }
  [[gnu::always_inline]] ~Built() { value.~V(); }

  /// `element` must be zero.
  [[gnu::always_inline]] void moveTo(void *element) {
    if constexpr (kIsNested)
      __memopt::memopt_std_move(element, Described<typename T::Inner>::get(),
                                __builtin_addressof(value));
    else if constexpr (__is_scalar(V))
      ::new (element) V(value);
    else
      __builtin_memcpy(element, __builtin_addressof(value), sizeof(V));
  }
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_PRIMITIVES_H
