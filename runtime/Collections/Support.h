//===- Support.h - What all implementations share ---------------*- C++ -*-===//
//
// An implementation is a class template over a `Layout` (see Export.h), and an
// object of it is the collection's header. Each one keeps these rules:
//
// - A header of zeros is an empty collection, and a header, a key or a value
//   moves by `memcpy`.
// - It stores keys and values, but owns nothing that they point to.
//   Export*.cpp copies and frees that.
// - A seq keeps its elements side by side.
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

/// The work that a visit of a recursive value has put off; see Nesting.h. It is
/// null outside such a visit.
struct Pending;

extern "C" {
[[noreturn, gnu::cold]] void collFault(Fault fault, Site site);

/// These never return null. Blocks are aligned to 16 bytes.
[[gnu::returns_nonnull]] void *collAllocate(Word bytes, Site site);
[[gnu::returns_nonnull]] void *collAllocateZeros(Word bytes, Site site);
[[gnu::returns_nonnull]] void *collReallocate(void *block, Word bytes,
                                              Site site);
/// As `collReallocate`, for room that may stay unused.
[[gnu::returns_nonnull]] void *collReserve(void *block, Word bytes, Site site);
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

/// Grows a block of which `used` bytes matter. For a small one glibc's
/// `realloc` is the slower way, since it takes nothing from the thread's cache.
COLL_INLINE inline void *growBlock(void *block, Word used, Word bytes,
                                   Site site) {
  if (bytes > 1024)
    return collReallocate(block, bytes, site);
  void *larger = collAllocate(bytes, site);
  if (used)
    memcpy(larger, block, used);
  collRelease(block);
  return larger;
}

COLL_INLINE inline Word smaller(Word a, Word b) { return a < b ? a : b; }
COLL_INLINE inline Word larger(Word a, Word b) { return a > b ? a : b; }

/// Keeps LLVM from seeing where `word` comes from.
COLL_INLINE inline Word conceal(Word word) {
  asm("" : "+r"(word));
  return word;
}

/// LLVM would turn a plain test of the result into a call of `bcmp`, which the
/// program may define.
COLL_INLINE inline bool areSameBytes(const void *a, const void *b, Word bytes) {
  return !conceal(memcmp(a, b, bytes));
}

/// Picks without a branch. LLVM would make one of a select in a loop, and the
/// hint against that does not pass through MLIR.
COLL_INLINE inline Word pick(bool takesFirst, Word first, Word second) {
  return second + ((first - second) & conceal(-Word(takesFirst)));
}

/// Lets every bit of `word` reach both halves of the result, by folding a
/// 128-bit product, as in Wang Yi's wyhash.
COLL_INLINE inline Word mix(Word word) {
  unsigned __int128 product =
      static_cast<unsigned __int128>(word) * 0x9e3779b97f4a7c15;
  return Word(product) ^ Word(product >> 64);
}

/// Adds one more word of a key to those before it.
COLL_INLINE inline Word combine(Word before, Word word) {
  return mix(mix(before ^ 0x243f6a8885a308d3)) + word;
}

COLL_INLINE inline void swapBytes(char *a, char *b, Word bytes) {
  constexpr Word kRun = 64;
  alignas(16) char first[kRun], second[kRun];
  for (Word done = 0; done < bytes; done += kRun) {
    Word run = smaller(bytes - done, kRun);
    memcpy(first, a + done, run);
    memcpy(second, b + done, run);
    memcpy(a + done, second, run);
    memcpy(b + done, first, run);
  }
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

/// Returns how many of the first `count` numbers satisfy `holds`, which those
/// that do all come first. It is a binary search without branches.
template <typename Predicate>
COLL_INLINE inline Word countLeading(Word count, Predicate holds) {
  if (!count)
    return 0;
  Word first = 0;
  for (Word half = 0; (half = count / 2); count -= half)
    first += pick(holds(first + half), half, 0);
  return first + holds(first);
}

COLL_INLINE inline Word roundUp(Word bytes, Word unit) {
  return (bytes + unit - 1) / unit * unit;
}

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_SUPPORT_H
