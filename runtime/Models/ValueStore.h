//===- ValueStore.h - A table that is lifted --------------------*- C++ -*-===//

#ifndef MEMOPT_RUNTIME_MODELS_VALUESTORE_H
#define MEMOPT_RUNTIME_MODELS_VALUESTORE_H

#include "Keys.h"
#include "Primitives.h"

namespace __memopt {

/// The store that TableMembers.h describes. A position stands for a table and a
/// cursor, and is gone before lifting.
template <class T>
struct ValueStore {
  using C = typename T::Container;
  using Key = typename C::key_type;
  using Value = typename C::value_type;
  using Added = std::pair<void *, typename Later<bool, T>::Type>;
  static constexpr bool kAssignsByCopy = true;

  /// A copy of a key, with zeros for padding. Only the copy's address is passed
  /// on, so the key itself can stay in a register, or be an element.
  struct Packed {
    [[gnu::always_inline]] explicit Packed(const Key &key) {
      if constexpr (__is_scalar(Key)) {
        ::new (static_cast<void *>(bytes)) Key(key);
      } else {
        __builtin_memset(bytes, 0, sizeof bytes);
        PartsOf<typename T::Parts>::pack(bytes, Keys<T>::getBytes(key));
      }
    }
    alignas(Key) char bytes[sizeof(Key)];
  };

  [[gnu::always_inline]] static Kind kind() { return &Described<T>::kValue; }
  [[gnu::always_inline]] static Self of(const C &self) {
    return __builtin_addressof(self);
  }
  [[gnu::always_inline]] static void *at(const C &self, Cursor cursor) {
    return __memopt::memopt_std_position(of(self), kind(), cursor);
  }

  [[gnu::always_inline]] static Value &get(void *position) {
    return *reinterpret_cast<Value *>(static_cast<char *>(position) +
                                      sizeof position);
  }
  [[gnu::always_inline]] static void *end(const C &) { return nullptr; }
  [[gnu::always_inline]] static void *first(const C &self) {
    return at(self, __memopt::memopt_std_first(of(self), kind()));
  }
  [[gnu::always_inline]] static void *next(const void *position) {
    return __memopt::memopt_std_step(position);
  }
  [[gnu::always_inline]] static Size size(const C &self) {
    return __memopt::memopt_std_size(of(self), kind());
  }
  [[gnu::always_inline]] static void meet(const C &a, const C &b) {
    __memopt::memopt_std_meet(of(a), kind(), of(b));
  }
  [[gnu::always_inline]] static void init(C &self) {
    __memopt::memopt_std_init(of(self), kind());
  }
  [[gnu::always_inline]] static void destroy(C &self) {
    __memopt::memopt_std_destroy(of(self), kind());
  }
  [[gnu::always_inline]] static void *find(const C &self, const Key &key) {
    return at(self,
              __memopt::memopt_std_find(of(self), kind(), Packed(key).bytes));
  }
  /// Adds the key with a zero value, unless it is there.
  [[gnu::always_inline]] static void *addZero(C &self, const Key &key) {
    return at(self,
              __memopt::memopt_std_claim(of(self), kind(), Packed(key).bytes));
  }

  template <class... Args>
  [[gnu::always_inline]] static Added tryEmplace(C &self, Key key,
                                                 Args &&...args) {
    bool isNew = !find(self, key);
    if (isNew) {
      Built<T, typename C::mapped_type> built(of(self),
                                              static_cast<Args &&>(args)...);
      built.moveTo(reinterpret_cast<char *>(addZero(self, key)) +
                   sizeof(void *) + Entry<T>::kOffset);
    }
    return {find(self, key), isNew};
  }
  [[gnu::always_inline]] static void *claim(C &self, const Key &key) {
    if constexpr (T::has(StartsAsZero))
      return addZero(self, key);
    else
      return tryEmplace(self, key).first;
  }
  template <class V>
  [[gnu::always_inline]] static Added insert(C &self, const Key &key,
                                             V &&value) {
    if constexpr (T::has(IsMap)) {
      return tryEmplace(self, key, static_cast<V &&>(value).second);
    } else {
      Size before = size(self);
      void *position = addZero(self, key);
      return {position, size(self) != before};
    }
  }
  template <class... Args>
  [[gnu::always_inline]] static Added emplace(C &self, Args &&...args) {
    Built<T, Value> built(of(self), static_cast<Args &&>(args)...);
    return insert(self, Keys<T>::of(built.value),
                  static_cast<Value &&>(built.value));
  }

  [[gnu::always_inline]] static void *erase(C &self, const void *position) {
    void *after = next(position);
    __memopt::memopt_std_erase(of(self), kind(),
                               __memopt::memopt_std_cursor(position));
    return after;
  }
  [[gnu::always_inline]] static Size remove(C &self, Key key) {
    bool isThere = find(self, key);
    __memopt::memopt_std_remove(of(self), kind(), Packed(key).bytes);
    return isThere;
  }
  [[gnu::always_inline]] static void clear(C &self) {
    __memopt::memopt_std_clear(of(self), kind());
  }
  [[gnu::always_inline]] static void rehash(C &self, Size count) {
    __memopt::memopt_std_reserve(of(self), kind(), count);
  }
  [[gnu::always_inline]] static void takeHint(C &self, Size count) {
    if (count)
      rehash(self, count);
  }
  [[gnu::always_inline]] static void rehashIfBelow(C &, Size) {}
  [[gnu::always_inline]] static void copy(C &self, const C &other) {
    __memopt::memopt_std_copy(of(self), kind(), of(other));
  }
  [[gnu::always_inline]] static void assign(C &self, const C &other) {
    copy(self, other);
  }
  [[gnu::always_inline]] static void move(C &self, C &other) {
    __memopt::memopt_std_move(of(self), kind(), of(other));
  }
  [[gnu::always_inline]] static void swap(C &self, C &other) {
    __memopt::memopt_std_swap(of(self), kind(), of(other));
  }
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_VALUESTORE_H
