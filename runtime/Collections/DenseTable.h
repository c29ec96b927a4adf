//===- DenseTable.h - A map or set indexed by its keys ----------*- C++ -*-===//
//
// One block holds a bit for each key up to the largest, then a value for each,
// and then a summary. Keys are unsigned, and a key is its own cursor.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_DENSETABLE_H
#define MEMOPT_RUNTIME_COLLECTIONS_DENSETABLE_H

#include "BitCursors.h"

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
    Word word = Word(cursor) / 64;
    bits[word] &= ~(Word(1) << (cursor & 63));
    if (!bits[word] && summary().exists())
      summary().remove(word);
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
      wipe(*this);
    count = 0;
  }

  COLL_INLINE void duplicate(Site site) {
    DenseTable copy = DenseTable();
    copy.copyFrom(*this, capacity / kChunk, 0, site);
    *this = copy;
  }

  COLL_INLINE void release() { collRelease(bits); }

  // Set operations, 64 keys at a time. Only sets use the first, and only
  // tables whose values own nothing use the second.
  COLL_INLINE void uniteWords(const DenseTable &other, Site site) {
    if (other.count && Word(other.previous(kNone)) >= capacity)
      growPast(other.previous(kNone), site);
    other.forEachWord([&](Word word) {
      if (!bits[word] && summary().exists())
        summary().add(word);
      count += __builtin_popcountll(other.bits[word] & ~bits[word]);
      bits[word] |= other.bits[word];
    });
  }
  COLL_INLINE void filterWords(const DenseTable &other, bool keepsCommon) {
    (keepsCommon || count < other.count ? *this : other)
        .forEachWord([&](Word word) {
          if (word >= capacity / 64)
            return;
          Word theirs = word < other.capacity / 64 ? other.bits[word] : 0;
          Word gone = bits[word] & (keepsCommon ? ~theirs : theirs);
          count -= __builtin_popcountll(gone);
          bits[word] ^= gone;
          if (!bits[word] && summary().exists())
            summary().remove(word);
        });
  }

  COLL_INLINE Word bitCount() const { return capacity; }
  COLL_INLINE Word bitsFrom(Word base) const { return bits[base / 64]; }
  COLL_INLINE Summary summary() const {
    return {reinterpret_cast<Word *>(value(Cursor(capacity))), capacity / 64};
  }

private:
  template <typename>
  friend class AdaptiveTable;

  /// The capacity is a multiple of this, which keeps the values aligned.
  static constexpr Word kChunk = 128;

  COLL_INLINE static Word chunkBytes() {
    return kChunk / 8 + kChunk * Layout::valueSize();
  }

  COLL_INLINE Cursor place(Word word) {
    Word old = bits[word / 64];
    bits[word / 64] = old | Word(1) << word % 64;
    if (!old && summary().exists()) [[unlikely]]
      summary().add(word / 64);
    ++count;
    return validCursor(word);
  }

  /// Visits the number of each word that holds a key.
  template <typename Visit>
  COLL_INLINE void forEachWord(Visit visit) const {
    for (Word base = 0; (base = this->skip(base)) < capacity; base += 64)
      if (bits[base / 64])
        visit(base / 64);
  }

  COLL_OUTLINE static void wipe(DenseTable table) {
    Summary summary = table.summary();
    if (summary.exists() && table.count < summary.count / 16)
      return table.forEachWord([&](Word word) {
        table.bits[word] = 0;
        summary.remove(word);
      });
    memset(table.bits, 0, table.capacity / 8);
    memset(summary.bits, 0, Summary::bytesFor(summary.count));
  }

  /// Takes a new block, with the elements of `old`. Each cursor goes up by
  /// `shift`, a multiple of 64 that may have wrapped below zero.
  COLL_OUTLINE void copyFrom(DenseTable old, Word chunks, Word shift,
                             Site site) {
    capacity = countBytes(chunks, kChunk, site);
    count = old.count;
    bits = static_cast<Word *>(
        collAllocateZeros(countBytes(chunks, chunkBytes(), site) +
                              Summary::bytesFor(capacity / 64),
                          site));
    old.forEachWord([&](Word word) {
      Word base = word * 64 + shift;
      bits[base / 64] = old.bits[word];
      memcpy(value(Cursor(base)), old.value(Cursor(word * 64)),
             64 * Layout::valueSize());
      if (summary().exists())
        summary().add(base / 64);
    });
  }

  COLL_OUTLINE void growPast(Word word, Site site) {
    DenseTable old = *this;
    copyFrom(old, larger(word / kChunk + 1, capacity / kChunk * 2), 0, site);
    old.release();
  }

  Word *bits;
  Word count, capacity;
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_DENSETABLE_H
