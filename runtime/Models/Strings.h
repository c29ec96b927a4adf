//===- Strings.h - Shortcuts for std::string --------------------*- C++ -*-===//
//
// A *shortcut* is a function that leaves the same objects as one of the
// library's does, so it can be called wherever that one is, whoever else sees
// the objects. It has the library's name and parameters, after `this`.
//
// The library handles a short string with calls of `memcpy` and `memcmp`, often
// from within its shared object. But each string has room for 16 bytes, so here
// those are one load or store, whatever the size. Capacities stay exactly the
// library's.
//
// A global that has not been constructed yet is all zeros. The library takes it
// for an empty string with no room, and so do these.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_STRINGS_H
#define MEMOPT_RUNTIME_MODELS_STRINGS_H

#include "Keys.h"

namespace __memopt {

/// The fields of a `std::string`.
template <class S>
struct [[gnu::may_alias, gnu::visibility("hidden")]] StringFields {
  static constexpr Size kLocal = 15;

  char *data;
  Size size;
  union {
    char local[kLocal + 1];
    Size capacity;
  };

  [[gnu::always_inline]] bool isLocal() const { return data == local; }
  [[gnu::always_inline]] Size getCapacity() const {
    return isLocal() ? kLocal : capacity;
  }
  [[gnu::always_inline]] void setSize(Size count) { data[size = count] = 0; }

  /// Copies a short string, with zeros after it. A wide load would have to wait
  /// for the store of a single character that was just added.
  [[gnu::always_inline]] void setTo(const StringFields &from) {
    Size count = size = from.size;
    if (count == 1) {
      data[0] = from.local[0];
      data[1] = 0;
      return;
    }
    Hashing::Block block = Hashing::readStart(from.local, count);
    __builtin_memcpy(data, &block, sizeof block);
  }
  /// From 4 to 16 bytes are four moves that may overlap, with no branch on the
  /// size for the processor to mispredict.
  [[gnu::always_inline]] static void copy(char *to, const char *from,
                                          Size count) {
    if (count - 4 <= 12) {
      Size step = count >> 3 << 2, last = count - 4;
      moveAll<unsigned>(to, from, Size(0), step, last - step, last);
    } else if (count > 32) {
      __builtin_memmove(to, from, count);
    } else if (count > 16) {
      moveAll<Hashing::Block>(to, from, Size(0), count - 16);
    } else if (count) {
      moveAll<char>(to, from, Size(0), count / 2, count - 1);
    }
  }
  /// Moves a `Piece` at each offset. All loads come before the stores.
  template <class Piece, class... Rest>
  [[gnu::always_inline]] static void moveAll(char *to, const char *from,
                                             Size offset, Rest... rest) {
    Piece piece;
    __builtin_memcpy(&piece, from + offset, sizeof piece);
    if constexpr (sizeof...(rest) != 0)
      moveAll<Piece>(to, from, rest...);
    __builtin_memcpy(to + offset, &piece, sizeof piece);
  }

  /// What the library makes of a capacity that is too small for `wanted`.
  [[gnu::always_inline]] static Size grow(Size old, Size wanted) {
    return wanted <= old ? old : wanted < 2 * old ? 2 * old : wanted;
  }
  [[gnu::always_inline]] char *allocate(Size room) const {
    if (room > reinterpret_cast<const S *>(this)->max_size())
      std::__throw_length_error("basic_string::_M_create");
    return static_cast<char *>(__builtin_operator_new(room + 1));
  }
  /// Gives a string that has no block room for `room` characters.
  [[gnu::always_inline]] void start(Size room) {
    if (room <= kLocal) {
      data = local;
      return;
    }
    data = allocate(room);
    capacity = room;
  }
  /// Sets a string that has no block to two texts, one after the other.
  [[gnu::always_inline]] void join(Size room, const char *head, Size headSize,
                                   const char *tail, Size tailSize) {
    start(room);
    copy(data, head, headSize);
    copy(data + headSize, tail, tailSize);
    setSize(headSize + tailSize);
  }
  [[gnu::noinline]] void startWith(const char *text, Size count) {
    join(count, text, count, nullptr, 0);
  }
  /// Puts `text`, which may be a part of this string, after the first `kept`
  /// characters.
  [[gnu::noinline]] void replaceTail(Size kept, const char *text, Size count) {
    Size old = getCapacity();
    if (kept + count <= old) {
      copy(data + kept, text, count);
      return setSize(kept + count);
    }
    Size room = grow(old, kept + count);
    char *block = allocate(room);
    copy(block, data, kept);
    copy(block + kept, text, count);
    // Before C++20 the library does this in its shared object, with no size.
    if (!isLocal() && __is_literal_type(S))
      __memopt::deleteBlock(data, old + 1);
    else if (!isLocal())
      ::operator delete(data);
    data = block;
    capacity = room;
    setSize(kept + count);
  }
};

// NOLINTBEGIN(readability-identifier-naming): the library's names.
template <class S>
struct [[gnu::visibility("hidden")]] Strings {
  using Fields = StringFields<S>;
  using Forward = typename Later<std::forward_iterator_tag, S>::Type;
  static constexpr Size kLocal = Fields::kLocal;

  [[gnu::always_inline]] static Fields &open(const S &text) {
    return *reinterpret_cast<Fields *>(const_cast<S *>(&text));
  }

  //===--------------------------------------------------------------------===//
  // Construction and assignment
  //===--------------------------------------------------------------------===//

  static void construct(S &self, const S &other) {
    Fields &to = open(self), &from = open(other);
    if (!from.isLocal())
      return to.startWith(from.data, from.size);
    to.data = to.local;
    to.setTo(from);
  }
  [[gnu::always_inline]] static void take(Fields &to, Fields &from) {
    to.data = from.isLocal() ? to.local : from.data;
    to.size = from.size;
    __builtin_memmove(to.local, from.local, kLocal + 1);
  }
  static void construct(S &self, S &&other) {
    Fields &from = open(other);
    take(open(self), from);
    from.data = from.local;
    from.setSize(0);
  }

  /// A literal is left for LLVM to fold.
  [[gnu::always_inline]] static void _M_construct(S &self, const char *first,
                                                  const char *last, Forward) {
    Fields &to = open(self);
    Size count = last - first;
    if (!__builtin_constant_p(count))
      return to.startWith(first, count);
    to.start(count);
    __builtin_memcpy(to.data, first, count);
    to.setSize(count);
  }
  static void _M_construct(S &self, char *first, char *last, Forward) {
    open(self).startWith(first, last - first);
  }
  static void _M_construct(S &self, Size count, char filler) {
    Fields &to = open(self);
    to.start(count);
    if (count <= kLocal)
      __builtin_memset(to.local, filler, kLocal + 1);
    else
      __builtin_memset(to.data, filler, count);
    to.setSize(count);
  }

  static void _M_assign(S &self, const S &other) {
    Fields &to = open(self), &from = open(other);
    if (from.isLocal() && to.getCapacity() >= kLocal)
      to.setTo(from);
    else if (&to != &from)
      to.replaceTail(0, from.data, from.size);
  }
  /// As in the library, `other` gets the block that `self` had.
  static S &assignment(S &self, S &&other) {
    Fields &to = open(self), &from = open(other);
    if (from.isLocal()) {
      _M_assign(self, other);
    } else {
      char *spare = to.isLocal() || !to.data ? from.local : to.data;
      Size room = to.capacity;
      to.data = from.data;
      to.size = from.size;
      to.capacity = from.capacity;
      from.data = spare;
      from.capacity = room;
    }
    from.setSize(0);
    return self;
  }
  static void swap(S &self, S &other) {
    Fields &a = open(self), &b = open(other), spare;
    if (a.isLocal() || b.isLocal()) {
      take(spare, a);
      take(a, b);
      return take(b, spare);
    }
    __memopt::exchange(a.data, b.data);
    __memopt::exchange(a.size, b.size);
    __memopt::exchange(a.capacity, b.capacity);
  }

  //===--------------------------------------------------------------------===//
  // Concatenation
  //===--------------------------------------------------------------------===//

  [[gnu::always_inline]] static S &_M_append(S &self, const char *text,
                                             Size count) {
    Fields &to = open(self);
    Size size = to.size;
    if (!__builtin_constant_p(count) || size + count > to.getCapacity()) {
      to.replaceTail(size, text, count);
    } else {
      __builtin_memcpy(to.data + size, text, count);
      to.setSize(size + count);
    }
    return self;
  }

  /// `room` is the capacity of the string to which the library would add the
  /// other part. This allocates once where that may do so twice.
  [[gnu::noinline]] static S concatenate(Size room, const char *head,
                                         Size headSize, const char *tail,
                                         Size tailSize) {
    S result;
    open(result).join(
        Fields::grow(room < kLocal ? kLocal : room, headSize + tailSize), head,
        headSize, tail, tailSize);
    return result;
  }
  [[gnu::always_inline]] static S extend(const Fields &head, const char *tail,
                                         Size count) {
    return concatenate(head.size, head.data, head.size, tail, count);
  }
  static S plus(const S &head, const S &tail) {
    return extend(open(head), open(tail).data, open(tail).size);
  }
  static S plus(const S &head, const char *tail) {
    return extend(open(head), tail, __builtin_strlen(tail));
  }
  static S plus(const S &head, char tail) {
    return extend(open(head), &tail, 1);
  }
  static S plus(const char *head, const S &tail) {
    return concatenate(0, head, __builtin_strlen(head), open(tail).data,
                       open(tail).size);
  }
  /// A long `tail` gives its block to the result.
  [[gnu::always_inline]] static S prepend(const char *head, Size count,
                                          S &tail) {
    Fields &from = open(tail);
    if (!from.isLocal())
      return static_cast<S &&>(tail.insert(0, head, count));
    S result = concatenate(0, head, count, from.local, from.size);
    from.setSize(0);
    return static_cast<S &&>(result);
  }
  static S plus(const char *head, S &&tail) {
    return prepend(head, __builtin_strlen(head), tail);
  }
  static S plus(const S &head, S &&tail) {
    return prepend(open(head).data, open(head).size, tail);
  }

  //===--------------------------------------------------------------------===//
  // Comparison
  //===--------------------------------------------------------------------===//

  static bool equality(const S &left, const S &right) {
    const Fields &a = open(left), &b = open(right);
    if (a.size != b.size)
      return false;
    if (a.size - 1 < 16)
      return Hashing::isSameText<true>(a.data, b.data, a.size);
    return !a.size || !__builtin_memcmp(a.data, b.data, a.size);
  }

  /// Returns the first `count` bytes as a number that orders as they do.
  [[gnu::always_inline]] static __uint128_t getPrefix(const char *text,
                                                      Size count) {
    Hashing::Block block = Hashing::readStart(text, count);
    return __uint128_t(__builtin_bswap64(block[0])) << 64 |
           __builtin_bswap64(block[1]);
  }
  static bool less(const S &left, const S &right) {
    const Fields &a = open(left), &b = open(right);
    Size common = a.size < b.size ? a.size : b.size;
    if (common - 1 < 16) {
      __uint128_t x = getPrefix(a.data, common), y = getPrefix(b.data, common);
      return (x < y) | ((x == y) & (a.size < b.size));
    }
    int sign = common ? __builtin_memcmp(a.data, b.data, common) : 0;
    return sign ? sign < 0 : a.size < b.size;
  }
  static bool greater(const S &left, const S &right) {
    return less(right, left);
  }
};

/// `<=>`, whose result has a type only from C++20 on.
template <class S, class Ordering>
struct [[gnu::visibility("hidden")]] OrderedStrings {
  static Ordering spaceship(const S &left, const S &right) {
    if (Strings<S>::less(left, right))
      return Ordering::less;
    return Strings<S>::equality(left, right) ? Ordering::equal
                                             : Ordering::greater;
  }
};

/// The library's hash of a string or a view, which is Austin Appleby's
/// MurmurHash64A. The library reads the last bytes one at a time, and does not
/// declare its function pure, so LLVM could not make one call serve two tables.
template <class Unused>
struct [[gnu::visibility("hidden")]] TextHash : Hashing {
  [[gnu::always_inline]] static Word readEnd(const char *text, Size size) {
    Size count = size % 8;
    if (size > 8)
      return read<Word>(text + size - 8) >> (64 - 8 * count);
    if (count >= 4)
      return read<unsigned>(text) | read<unsigned>(text + count - 4)
                                        << 8 * (count - 4);
    auto place = [&](Size at) __attribute__((always_inline)) {
      return read<unsigned char>(text + at) << 8 * at;
    };
    return place(0) | place(count / 2) | place(count - 1);
  }
  [[gnu::noinline, gnu::pure]] static Size
  _Hash_bytes(const void *bytes, Size size, Size seed) noexcept {
    constexpr Word kFactor = 0xc6a4a7935bd1e995;
    auto stir = [](Word word) __attribute__((always_inline)) {
      return word ^ word >> 47;
    };
    const auto *text = static_cast<const char *>(bytes);
    Word hash = seed ^ size * kFactor;
    for (Size at = 0; at + 8 <= size; at += 8)
      hash = (hash ^ stir(read<Word>(text + at) * kFactor) * kFactor) * kFactor;
    if (size % 8)
      hash = (hash ^ readEnd(text, size)) * kFactor;
    return stir(stir(hash) * kFactor);
  }
};
// NOLINTEND(readability-identifier-naming)

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_STRINGS_H
