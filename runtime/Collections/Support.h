//===- Support.h - What all implementations share ---------------*- C++ -*-===//
//
// An implementation is a class template over a `Layout` (see Export.h), and an
// object of it is the collection's header. Each one keeps these rules:
//
// - A header of zeros is an empty collection, and a header, a key or a value
//   moves by `memcpy`.
// - It stores values but never looks into them. Export*.cpp copies and frees
//   the collections nested in them.
// - Paths that are not inlined take and return the header by value. Its address
//   then never escapes, and it stays in registers.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_SUPPORT_H
#define MEMOPT_RUNTIME_COLLECTIONS_SUPPORT_H

#include "memopt/RuntimeLibrary/Fault.h"

#include <cstdint>
#include <cstring>

#define COLL_INLINE [[gnu::always_inline]]
#define COLL_OUTLINE [[gnu::noinline]]

namespace memopt::runtime {

using Word = uint64_t;

/// The source location of an op, as text.
using Site = const char *;

/// Names an element of an assoc. It is never negative, except for `kNone`.
using Cursor = int64_t;
inline constexpr Cursor kNone = -1;

extern "C" {
[[noreturn, gnu::cold]] void collFault(Fault fault, Site site);

/// These never return null. Blocks are aligned to 16 bytes.
[[gnu::returns_nonnull]] void *collAllocate(Word bytes, Site site);
[[gnu::returns_nonnull]] void *collAllocateZeros(Word bytes, Site site);
[[gnu::returns_nonnull]] void *collReallocate(void *block, Word bytes,
                                              Site site);
/// Does nothing with null.
void collRelease(void *block);
}

/// Returns `count * size`, or stops if no object can be that large.
COLL_INLINE inline Word countBytes(Word count, Word size, Site site) {
  Word bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) ||
      (bytes | count) > INT64_MAX)
    collFault(Fault::SizeOverflow, site);
  return bytes;
}

COLL_INLINE inline char *duplicateBlock(const void *block, Word bytes,
                                        Site site) {
  return static_cast<char *>(memcpy(collAllocate(bytes, site), block, bytes));
}

/// Lets every bit of `word` reach both halves of the result, by folding a
/// 128-bit product, as in Wang Yi's wyhash.
COLL_INLINE inline Word mix(Word word) {
  unsigned __int128 product =
      static_cast<unsigned __int128>(word) * 0x9e3779b97f4a7c15;
  return Word(product) ^ Word(product >> 64);
}

COLL_INLINE inline void assume(bool holds) {
  if (!holds)
    __builtin_unreachable();
}

COLL_INLINE inline Cursor validCursor(Word cursor) {
  assume(Cursor(cursor) >= 0);
  return Cursor(cursor);
}

COLL_INLINE inline Word lowestBit(Word bits) { return __builtin_ctzll(bits); }

COLL_INLINE inline Word highestBit(Word bits) {
  return 63 - __builtin_clzll(bits);
}

/// Iteration for a table whose cursors are the numbers of set bits. `Table` has
/// `bitCount()`, and `bitsFrom(base)`, which gives 64 of them.
template <typename Table>
class BitCursors {
public:
  /// `ahead` holds the bits after `cursor` in its word.
  COLL_INLINE Cursor scan(Cursor cursor, Word &ahead) const {
    Word base = Word(cursor) & ~Word(63);
    while (!ahead) {
      base += 64;
      if (base >= table().bitCount())
        return kNone;
      ahead = table().bitsFrom(base);
    }
    Word found = base | lowestBit(ahead);
    ahead &= ahead - 1;
    return validCursor(found);
  }

  /// The element after `kNone` is the first.
  COLL_INLINE Cursor next(Cursor cursor) const {
    Word ahead = 0;
    if (cursor != kNone)
      ahead = table().bitsFrom(cursor & ~63) & (~Word(1) << (cursor & 63));
    return scan(cursor, ahead);
  }

  /// The element before `kNone` is the last.
  COLL_INLINE Cursor previous(Cursor cursor) const {
    for (Word end = cursor == kNone ? table().bitCount() : cursor; end;) {
      Word base = (end - 1) & ~Word(63);
      if (Word bits =
              table().bitsFrom(base) & (~Word(0) >> (64 - (end - base))))
        return validCursor(base + highestBit(bits));
      end = base;
    }
    return kNone;
  }

private:
  COLL_INLINE const Table &table() const {
    return static_cast<const Table &>(*this);
  }
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_SUPPORT_H
