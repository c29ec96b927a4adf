//===- Export.h - The layout that the lowering fills in ---------*- C++ -*-===//
//
// Each implementation is compiled once, against the undefined functions below.
// For each collection type, the lowering clones what it needs and replaces them
// with constants and generated code, as a C++ compiler instantiates a template.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_EXPORT_H
#define MEMOPT_RUNTIME_COLLECTIONS_EXPORT_H

#include "Support.h"

namespace memopt::runtime {

extern "C" {
/// Sizes include the padding that an array of them needs. A slot is a key, and
/// then a value at an offset.
[[gnu::const]] Word layoutKeySize();
[[gnu::const]] Word layoutValueSize();
[[gnu::const]] Word layoutValueOffset();
[[gnu::const]] Word layoutSlotSize();
/// Nonzero if keys, or values, own memory.
[[gnu::const]] Word layoutKeyOwns();
[[gnu::const]] Word layoutValueOwns();
/// Nonzero if two values are equal just when their bytes are.
[[gnu::const]] Word layoutValueIsBytes();

// A key has the form in which tables store it: its floats are canonical, and
// its seqs are packed as in PackedKey.h.

/// An integer key of at most 64 bits, zero-extended; else a digest of the key.
[[gnu::pure]] Word layoutKeyWord(const void *key);
void layoutKeyFromWord(Word word, void *key);
[[gnu::pure]] bool layoutKeyEqual(const void *a, const void *b);
[[gnu::pure]] bool layoutKeyLess(const void *a, const void *b);
void layoutKeyDrop(void *key);
void layoutKeyClone(void *key, Site site);

/// Frees what a value owns.
void layoutValueDrop(void *value, Pending *pending);
/// Gives a bytewise copy of a value storage of its own.
void layoutValueClone(void *value, Site site, Pending *pending);
bool layoutValueEqual(const void *a, const void *b, Pending *pending);
/// Negative if `a` comes first, zero if they are equal, and else positive.
int layoutValueOrder(const void *a, const void *b);
/// Equal values have one digest.
Word layoutValueDigest(const void *value);
}

struct Layout {
  static constexpr auto keySize = layoutKeySize;
  static constexpr auto valueSize = layoutValueSize;
  static constexpr auto valueOffset = layoutValueOffset;
  static constexpr auto slotSize = layoutSlotSize;
  static constexpr auto keyOwns = layoutKeyOwns;
  static constexpr auto keyWord = layoutKeyWord;
  static constexpr auto keyFromWord = layoutKeyFromWord;
  static constexpr auto keyEqual = layoutKeyEqual;
  static constexpr auto keyLess = layoutKeyLess;
};

using Self = COLL_CLASS<Layout>;
static_assert(sizeof(Self) == COLL_WORDS * sizeof(Word),
              "the header differs from its row in Implementations.def");

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_EXPORT_H
