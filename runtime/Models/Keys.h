//===- Keys.h - Hash, compare and pack the keys of tables -------*- C++ -*-===//

#ifndef MEMOPT_RUNTIME_MODELS_KEYS_H
#define MEMOPT_RUNTIME_MODELS_KEYS_H

#include "Binding.h"

namespace __memopt {

/// The hash functions. They multiply to 128 bits and fold the halves, as Wang
/// Yi's wyhash does.
struct Hashing {
  template <class T>
  [[gnu::always_inline]] static Word read(const char *bytes) {
    T word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return word;
  }
  [[gnu::always_inline]] static Word fold(Word a, Word b) {
    __uint128_t product = static_cast<__uint128_t>(a) * b;
    return static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
  }
  [[gnu::always_inline]] static Word mix(Word word) {
    return fold(word ^ 0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15);
  }
  [[gnu::always_inline]] static Word finish(Word word) {
    return fold(word, 0xd6e8feb86659fd93);
  }

  /// Consecutive numbers go to consecutive groups, with different tags. The
  /// library's identity hash keeps them together too, and programs with dense
  /// keys would otherwise take a cache miss for each.
  [[gnu::always_inline]] static Word ofNumber(Word number) {
    Word low = number & 63;
    return finish(mix(number >> 6)) + low + (low << 57);
  }

  /// Two words that hold all bytes of a string of up to 16.
  struct Ends {
    Word first, last;
  };
  [[gnu::always_inline]] static Ends readShort(const char *text, Size size) {
    if (size >= 4) {
      Size step = size >> 3 << 2;
      return {read<unsigned>(text) << 32 | read<unsigned>(text + step),
              read<unsigned>(text + size - 4) << 32 |
                  read<unsigned>(text + size - 4 - step)};
    }
    if (!size)
      return {0, 0};
    return {read<unsigned char>(text) << 16 |
                read<unsigned char>(text + size / 2) << 8 |
                read<unsigned char>(text + size - 1),
            0};
  }

  using Block = Word __attribute__((vector_size(16)));
  [[gnu::always_inline]] static Block readBlock(const char *bytes) {
    Block block;
    __builtin_memcpy(&block, bytes, sizeof block);
    return block;
  }
  /// Returns the first `size` bytes of a block, up to 16, followed by zeros.
  /// All 16 must be readable.
  [[gnu::always_inline]] static Block readStart(const char *text, Size size) {
    const char *mask =
        &"\377\377\377\377\377\377\377\377\377\377\377\377\377\377\377\377"
         "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"[16 - size];
    Block block;
    __builtin_memcpy(&block, text, sizeof block);
    return block & readBlock(mask);
  }

  /// With `IsRoomy`, 16 bytes of the text are readable even if it is shorter.
  /// Since this is a pure call, LLVM makes one for several tables, and hoists
  /// it.
  template <bool IsRoomy>
  [[gnu::noinline, gnu::pure]] static Word ofText(Word seed, const char *text,
                                                  Size size) noexcept {
    seed ^= 0x8bb84b93962eacc9 + size;
    Ends ends;
    if (size > 16) {
      const char *last = text + size - 16;
      do
        seed = fold(read<Word>(text) ^ 0x4b33a62ed433d4a3,
                    read<Word>(text + 8) ^ seed);
      while ((text += 16) < last);
      ends = {read<Word>(last), read<Word>(last + 8)};
    } else if (IsRoomy) {
      Block block = readStart(text, size);
      ends = {block[0], block[1]};
    } else {
      ends = readShort(text, size);
    }
    return fold(ends.first ^ 0xa0761d6478bd642f, ends.last ^ seed);
  }

  /// This makes no call, so a search needs no stack frame.
  template <bool IsRoomy>
  [[gnu::always_inline]] static bool isSameText(const char *a, const char *b,
                                                Size size) {
    auto isSame = [](Block x, Block y) __attribute__((always_inline)) {
      return !__builtin_reduce_or(x ^ y);
    };
    if (size <= 16 && IsRoomy)
      return isSame(readStart(a, size), readStart(b, size));
    if (size <= 16) {
      Ends x = readShort(a, size), y = readShort(b, size);
      return !((x.first ^ y.first) | (x.last ^ y.last));
    }
    Size at = 0;
    do {
      if (!isSame(readBlock(a + at), readBlock(b + at)))
        return false;
    } while ((at += 16) < size - 16);
    return isSame(readBlock(a + size - 16), readBlock(b + size - 16));
  }
};

/// Works on a key through the list of its parts.
template <class Parts>
struct PartsOf;
template <class... Parts>
struct PartsOf<List<Parts...>> : Hashing {
  template <Size Offset, Size Length>
  [[gnu::always_inline]] static Word get(Scalar<Offset, Length>,
                                         const char *key) {
    Word word = 0;
    __builtin_memcpy(&word, key + Offset, Length);
    return word;
  }
  template <Size Offset, class String>
  [[gnu::always_inline]] static const String &get(Text<Offset, String>,
                                                  const char *key) {
    return *reinterpret_cast<const String *>(key + Offset);
  }

  /// A `std::string` has room for 16 bytes or more, in itself or on the heap. A
  /// view, and a string of the library's old ABI, are smaller objects.
  template <class String>
  static constexpr bool isRoomy() {
    return sizeof(String) >= 32;
  }

  [[gnu::always_inline]] static Word add(Word hash, Word word) {
    return mix(hash + word);
  }
  template <class String>
  [[gnu::always_inline]] static Word add(Word hash, const String &text) {
    return ofText<isRoomy<String>()>(hash, text.data(), text.size());
  }
  template <Size Offset, Size Length>
  [[gnu::always_inline]] static Word hash(List<Scalar<Offset, Length>>,
                                          const char *key) {
    return ofNumber(get(Scalar<Offset, Length>(), key));
  }
  template <Size Offset, class String>
  [[gnu::always_inline]] static Word hash(List<Text<Offset, String>>,
                                          const char *key) {
    return add(0, get(Text<Offset, String>(), key));
  }
  template <class Many>
  [[gnu::always_inline]] static Word hash(Many, const char *key) {
    Word state = 0;
    ((state = add(state, get(Parts(), key))), ...);
    return finish(state);
  }

  [[gnu::always_inline]] static bool isSame(Word a, Word b) { return a == b; }
  template <class String>
  [[gnu::always_inline]] static bool isSame(const String &a, const String &b) {
    return a.size() == b.size() &&
           isSameText<isRoomy<String>()>(a.data(), b.data(), a.size());
  }
  [[gnu::always_inline]] static bool isEqual(const char *a, const char *b) {
    return (isSame(get(Parts(), a), get(Parts(), b)) && ...);
  }

  template <Size Offset, Size Length>
  [[gnu::always_inline]] static void copy(Scalar<Offset, Length>, char *to,
                                          const char *key) {
    __builtin_memcpy(to + Offset, key + Offset, Length);
  }
  /// Copies the parts, and leaves the padding of `to` as it is.
  [[gnu::always_inline]] static void pack(char *to, const char *key) {
    (copy(Parts(), to, key), ...);
  }
};

/// The keys of the table that `T` describes.
template <class T>
struct Keys {
  using C = typename T::Container;
  using Key = typename C::key_type;
  using Value = typename C::value_type;

  [[gnu::always_inline]] static const char *getBytes(const Key &key) {
    return reinterpret_cast<const char *>(__builtin_addressof(key));
  }
  [[gnu::always_inline]] static const Key &of(const Value &value) {
    if constexpr (T::has(IsMap))
      return value.first;
    else
      return value;
  }

  /// A function object without state, which may have no default constructor.
  template <class Function>
  [[gnu::always_inline]] static const Function &conjure(const Key &key) {
    return *reinterpret_cast<const Function *>(getBytes(key));
  }
  [[gnu::always_inline]] static Size callHash(const Key &key) {
    return conjure<typename C::hasher>(key)(key);
  }
  [[gnu::always_inline]] static bool callEqual(const Key &a, const Key &b) {
    return static_cast<bool>(conjure<typename C::key_equal>(a)(a, b));
  }

  /// The program's own functions on keys. A table calls them at other times
  /// than the library does, so it is used only if this has no effects.
  static Size probe(const Key &a, const Key &b) {
    if constexpr (T::has(IsTree))
      return conjure<typename C::key_compare>(a)(a, b);
    else
      return callHash(a) + callEqual(a, b);
  }
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_KEYS_H
