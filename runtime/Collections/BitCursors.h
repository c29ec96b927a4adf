//===- BitCursors.h - Traverse a table by its bits --------------*- C++ -*-===//
//
// A hash table and a dense table both have a bit for each cursor, which says
// whether an element is there. To test them all would cost the capacity. So a
// large table also keeps a *summary*, with a bit for each 64 cursors that hold
// an element, and over that a summary of the summary, and so on. The next
// element is then found in a few steps, however sparse the table is.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_BITCURSORS_H
#define MEMOPT_RUNTIME_COLLECTIONS_BITCURSORS_H

#include "Support.h"

namespace memopt::runtime {

extern "C" {
// These are the members of `Summary` that go on to the levels above.
void collSummaryAdd(Word *bits, Word count, Word index);
void collSummaryRemove(Word *bits, Word count, Word index);
[[gnu::pure]] Word collSummaryNext(Word *bits, Word count, Word index);
[[gnu::pure]] Word collSummaryEnd(Word *bits, Word count, Word end);
}

/// A set of numbers below `count`. The levels above follow its bits.
struct Summary {
  /// A table with no more words of cursors than this has no summary.
  static constexpr Word kFewWords = 8;

  /// Each level has a 64th of the words below, rounded up.
  COLL_INLINE static Word bytesFor(Word count) {
    return count > kFewWords ? (count / 63 + highestBit(count) / 6 + 1) * 8 : 0;
  }

  COLL_INLINE bool exists() const { return count > kFewWords; }
  COLL_INLINE Word words() const { return (count + 63) / 64; }

  COLL_INLINE void add(Word index) const {
    Word old = bits[index / 64];
    bits[index / 64] = old | Word(1) << index % 64;
    if (!old && count > 64) [[unlikely]]
      collSummaryAdd(bits + words(), words(), index / 64);
  }

  COLL_INLINE void remove(Word index) const {
    bits[index / 64] &= ~(Word(1) << index % 64);
    if (!bits[index / 64] && count > 64) [[unlikely]]
      collSummaryRemove(bits + words(), words(), index / 64);
  }

  /// Returns the least member from `index` on, or else `count`.
  COLL_INLINE Word next(Word index) const {
    if (index >= count)
      return count;
    if (Word rest = bits[index / 64] >> index % 64)
      return index + lowestBit(rest);
    Word word = count > 64
                    ? collSummaryNext(bits + words(), words(), index / 64 + 1)
                    : words();
    return word == words() ? count : word * 64 + lowestBit(bits[word]);
  }

  /// Returns one more than the greatest member below `end`, or else 0.
  COLL_INLINE Word endBefore(Word end) const {
    if (!end)
      return 0;
    Word last = end - 1;
    if (Word rest = bits[last / 64] << (63 - last % 64))
      return end - (63 - highestBit(rest));
    Word word =
        count > 64 ? collSummaryEnd(bits + words(), words(), last / 64) : 0;
    return word ? (word - 1) * 64 + highestBit(bits[word - 1]) + 1 : 0;
  }

  Word *bits;
  Word count;
};

/// `Table` has `bitCount()`, `bitsFrom(base)`, which gives 64 bits, and
/// `summary()`. It may hide `skip` and `skipBack` instead of the last.
template <typename Table>
class BitCursors {
public:
  /// `ahead` holds the bits after `cursor` in its word.
  COLL_INLINE Cursor scan(Cursor cursor, Word &ahead) const {
    Word base = Word(cursor) & ~Word(63);
    while (!ahead) {
      base = table().skip(base + 64);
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
      end = table().skipBack(base);
    }
    return kNone;
  }

  /// Moves a multiple of 64 up, past cursors that name no element.
  COLL_INLINE Word skip(Word base) const {
    Summary summary = table().summary();
    return summary.exists() ? summary.next(base / 64) * 64 : base;
  }

  /// The same, down.
  COLL_INLINE Word skipBack(Word end) const {
    Summary summary = table().summary();
    return summary.exists() ? summary.endBefore(end / 64) * 64 : end;
  }

protected:
  /// Fills a summary of zeros from the bits.
  COLL_INLINE void summarize() const {
    Summary summary = table().summary();
    for (Word word = 0; summary.exists() && word < summary.count; ++word)
      if (table().bitsFrom(word * 64))
        summary.add(word);
  }

private:
  COLL_INLINE const Table &table() const {
    return static_cast<const Table &>(*this);
  }
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_BITCURSORS_H
