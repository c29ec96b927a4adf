//===- DenseTable.h - A map or set indexed by its keys ----------*- C++ -*-===//
//
// One block holds a bit for each key up to the largest, then a value for each.
// A set has only the bits. Keys are unsigned, and a key is its own cursor.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_DENSETABLE_H
#define MEMOPT_RUNTIME_COLLECTIONS_DENSETABLE_H

#include "Support.h"

namespace memopt::runtime {

template <typename Layout>
class DenseTable : public BitCursors<DenseTable<Layout>> {
public:
  COLL_INLINE Word size() const { return count; }

  COLL_INLINE Cursor find(const void *key) const {
    Word word = Layout::keyWord(key);
    return holds(Cursor(word)) ? validCursor(word) : kNone;
  }

  COLL_INLINE Cursor add(const void *key, Site site) {
    Word word = Layout::keyWord(key);
    if (word >= capacity) [[unlikely]] {
      DenseTable copy = *this;
      copy.growPast(word, site);
      *this = copy;
    }
    return place(word);
  }

  COLL_INLINE void erase(Cursor cursor) {
    bits[Word(cursor) / 64] &= ~(Word(1) << (cursor & 63));
    --count;
  }

  COLL_INLINE bool holds(Cursor cursor) const {
    Word word = cursor;
    return word < capacity && (bits[word / 64] >> word % 64 & 1);
  }

  COLL_INLINE char *value(Cursor cursor) const {
    return reinterpret_cast<char *>(bits) + capacity / 8 +
           Word(cursor) * Layout::valueSize();
  }

  COLL_INLINE void key(Cursor cursor, void *out) const {
    Layout::keyFromWord(cursor, out);
  }

  COLL_INLINE void reset() {
    if (count)
      memset(bits, 0, capacity / 8);
    count = 0;
  }

  COLL_INLINE void duplicate(Site site) {
    bits = reinterpret_cast<Word *>(
        duplicateBlock(bits, capacity / kChunk * chunkBytes(), site));
  }

  COLL_INLINE void release() { collRelease(bits); }

  COLL_INLINE Word bitCount() const { return capacity; }
  COLL_INLINE Word bitsFrom(Word base) const { return bits[base / 64]; }

private:
  template <typename>
  friend class AdaptiveTable;

  /// The capacity is a multiple of this, which keeps the values aligned.
  static constexpr Word kChunk = 128;

  COLL_INLINE static Word chunkBytes() {
    return kChunk / 8 + kChunk * Layout::valueSize();
  }

  COLL_INLINE Cursor place(Word word) {
    bits[word / 64] |= Word(1) << word % 64;
    ++count;
    return validCursor(word);
  }

  COLL_OUTLINE void growPast(Word word, Site site) {
    DenseTable old = *this;
    Word needed = word / kChunk + 1, doubled = capacity / kChunk * 2;
    Word chunks = needed > doubled ? needed : doubled;
    capacity = countBytes(chunks, kChunk, site);
    bits = static_cast<Word *>(
        collAllocateZeros(countBytes(chunks, chunkBytes(), site), site));
    if (count) {
      memcpy(bits, old.bits, old.capacity / 8);
      memcpy(value(0), old.value(0), old.capacity * Layout::valueSize());
    }
    old.release();
  }

  Word *bits;
  Word count, capacity;
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_DENSETABLE_H
