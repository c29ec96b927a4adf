//===- AdaptiveTable.h - Hashed or indexed, as the keys allow ---*- C++ -*-===//
//
// It starts as a `HashTable`, and thinks again whenever it has to grow. If its
// keys lie close together, it indexes a *window* of keys in a `DenseTable`.
// The window grows and slides with the keys. The few that lie far from it, the
// *strays*, go into a hash table beside it, as in the tables of Lua. Once they
// are the majority, all keys are hashed again.
//
// So its size is always in proportion to the most keys that it has held. Many
// insertions lie between two changes of shape, which pays for them.
//
// A key in the window has its distance from the window's start as its cursor.
// The cursors of the strays follow.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_ADAPTIVETABLE_H
#define MEMOPT_RUNTIME_COLLECTIONS_ADAPTIVETABLE_H

#include "DenseTable.h"
#include "HashTable.h"

namespace memopt::runtime {

template <typename Layout>
class AdaptiveTable : public BitCursors<AdaptiveTable<Layout>> {
public:
  COLL_INLINE Word size() const { return hash.count; }

  COLL_INLINE Cursor find(const void *key) const {
    Word offset = Layout::keyWord(key) - start();
    if (offset < capacity) [[likely]]
      return dense().holds(Cursor(offset)) ? validCursor(offset) : kNone;
    if (!capacity)
      return hash.find(key);
    return strays() ? findStray(strays(), Layout::keyWord(key), capacity)
                    : kNone;
  }

  COLL_INLINE Cursor add(const void *key, Site site) {
    Word word = Layout::keyWord(key);
    if (word - start() < capacity) [[likely]] {
      ++hash.count;
      return dense().place(word - start());
    }
    if (!capacity && hash.room > 0) [[likely]]
      return hash.place(key, site);
    AdaptiveTable copy = *this;
    Cursor cursor = copy.addSlowly(word, site);
    *this = copy;
    return validCursor(cursor);
  }

  COLL_INLINE void erase(Cursor cursor) {
    if (!capacity)
      return hash.erase(cursor);
    if (isInWindow(cursor)) [[likely]]
      dense().erase(cursor);
    else
      strays()->erase(cursor - Cursor(capacity));
    --hash.count;
  }

  COLL_INLINE bool holds(Cursor cursor) const {
    if (isInWindow(cursor))
      return dense().holds(cursor);
    return hashed().holds(Cursor(Word(cursor) - capacity));
  }

  COLL_INLINE char *value(Cursor cursor) const {
    if (isInWindow(cursor)) [[likely]]
      return dense().value(cursor);
    return capacity ? strays()->value(cursor - Cursor(capacity))
                    : hash.value(cursor);
  }

  COLL_INLINE void key(Cursor cursor, void *out) const {
    if (isInWindow(cursor)) [[likely]]
      Layout::keyFromWord(start() + cursor, out);
    else
      hashed().key(cursor - Cursor(capacity), out);
  }

  /// An empty table waits for its keys, before it makes room in either way.
  COLL_INLINE void reserve(Word wanted, Site site) {
    if (!capacity && (hash.control || wanted < kFewKeys))
      return hash.reserve(wanted, site);
    AdaptiveTable copy = *this;
    copy.expect(wanted, site);
    *this = copy;
  }

  COLL_INLINE void reset() {
    if (!capacity)
      return hash.reset();
    expected() = larger(expected(), hash.count);
    dense().reset();
    releaseStrays();
    hash.count = 0;
  }

  COLL_INLINE void duplicate(Site site) {
    if (!capacity)
      return hash.duplicate(site);
    Dense copy = dense();
    copy.duplicate(site);
    hash.control = reinterpret_cast<uint8_t *>(copy.bits);
    expected() = 0;
    if (strays()) {
      setStrays(duplicateBlock(strays(), sizeof(Hash), site));
      strays()->duplicate(site);
    }
  }

  COLL_INLINE void release() {
    if (!capacity)
      return hash.release();
    dense().release();
    releaseStrays();
  }

  COLL_INLINE Word bitCount() const { return capacity + hashed().bitCount(); }
  COLL_INLINE Word bitsFrom(Word base) const {
    return base < capacity ? dense().bitsFrom(base)
                           : hashed().bitsFrom(base - capacity);
  }
  COLL_INLINE Word skip(Word base) const {
    if (base < capacity)
      base = dense().skip(base);
    if (base < capacity)
      return base;
    return capacity + hashed().skip(base - capacity);
  }
  COLL_INLINE Word skipBack(Word end) const {
    return end <= capacity && capacity
               ? dense().skipBack(end)
               : capacity + hashed().skipBack(end - capacity);
  }

private:
  using Dense = DenseTable<Layout>;
  using Hash = HashTable<Layout>;

  static constexpr Word kFewKeys = 64;

  /// Returns true if a window that is wider than `span` takes at most `factor`
  /// times the room of a full hash table of `count` keys.
  COLL_INLINE static bool fitsDense(Word span, Word count, Word factor) {
    using Wide = unsigned __int128;
    return Wide(span / Dense::kChunk + 1) * Dense::chunkBytes() <=
           Wide(count) * factor * (Layout::slotSize() + 2);
  }

  // While there is a window, the fields of `hash` have other uses.
  COLL_INLINE Dense dense() const {
    Dense view;
    view.bits = reinterpret_cast<Word *>(hash.control);
    view.count = hash.count;
    view.capacity = capacity;
    return view;
  }
  /// The first key of the window, which is a multiple of 64.
  COLL_INLINE Word start() const { return hash.seed; }
  /// The most keys that were reserved for, or cleared.
  COLL_INLINE Word &expected() { return hash.mask; }
  /// Null if there have been none.
  COLL_INLINE Hash *strays() const {
    return __builtin_bit_cast(Hash *, hash.room);
  }
  COLL_INLINE void setStrays(void *table) {
    hash.room = __builtin_bit_cast(int64_t, table);
  }

  COLL_INLINE bool isInWindow(Cursor cursor) const {
    return Word(cursor) < capacity;
  }

  /// The table of the keys that are not in a window.
  COLL_INLINE Hash hashed() const {
    return !capacity ? hash : strays() ? *strays() : Hash();
  }

  COLL_INLINE void releaseStrays() {
    if (Hash *table = strays()) [[unlikely]] {
      table->release();
      collRelease(table);
      setStrays(nullptr);
    }
  }

  // `Layout` has no type for a key, but it fits a word.
  COLL_OUTLINE static Cursor findStray(const Hash *table, Word word,
                                       Word first) {
    Word key = 0;
    Layout::keyFromWord(word, &key);
    Cursor cursor = table->find(&key);
    return cursor == kNone ? kNone : cursor + Cursor(first);
  }

  /// Adds a key, and leaves the shape as it is.
  COLL_OUTLINE Cursor addAnywhere(Word word, Site site) {
    Word key = 0;
    Layout::keyFromWord(word, &key);
    if (!capacity)
      return hash.add(&key, site);
    ++hash.count;
    if (word - start() < capacity)
      return dense().place(word - start());
    if (!strays())
      setStrays(collAllocateZeros(sizeof(Hash), site));
    return strays()->add(&key, site) + Cursor(capacity);
  }

  /// Moves the elements of `from` here, whose keys count from `first`.
  template <typename Table>
  COLL_OUTLINE void moveIn(Table from, Word first, Site site) {
    Word ahead = 0, key = 0;
    for (Cursor cursor = kNone; (cursor = from.scan(cursor, ahead)) != kNone;) {
      from.key(cursor, &key);
      memcpy(value(addAnywhere(first + Layout::keyWord(&key), site)),
             from.value(cursor), Layout::valueSize());
    }
    from.release();
  }

  /// Moves the window so that it covers the keys from `low` to `high`. It has
  /// room on both sides, and most on that of `added` if it has had to move.
  void moveWindow(Word low, Word high, Word added, Site site) {
    Word span = high - low, lead = capacity ? span : span / 4;
    Word below = added == low ? lead : span / 4;
    Word above = added == high ? lead : span / 4;
    low = (low - smaller(low, below)) & ~Word(63);
    Word chunks = (high - low + smaller(above, ~high)) / Dense::kChunk + 1;
    // The window must not wrap past the largest key.
    low = smaller(low, 0 - chunks * Dense::kChunk);

    AdaptiveTable old = *this;
    Dense table = Dense();
    table.copyFrom(capacity ? dense() : Dense(), chunks, start() - low, site);
    Hash rest = hashed();
    *this = AdaptiveTable();
    hash.control = reinterpret_cast<uint8_t *>(table.bits);
    hash.count = old.size() - rest.size();
    hash.seed = low;
    capacity = table.capacity;
    if (old.capacity) {
      expected() = old.expected();
      old.dense().release();
      collRelease(old.strays());
    }
    moveIn(rest, 0, site);
  }

  void hashAll(Word keys, Site site) {
    AdaptiveTable old = *this;
    *this = AdaptiveTable();
    hash.rehash(old.size() + 1, site);
    hash.reserve(keys, site);
    moveIn(old.hashed(), 0, site);
    collRelease(old.strays());
    moveIn(old.dense(), old.start(), site);
  }

  COLL_OUTLINE void expect(Word wanted, Site site) {
    countBytes(wanted, 16, site);
    if (!capacity)
      moveWindow(0, 0, 0, site);
    expected() = larger(expected(), wanted);
  }

  /// Adds a key that is outside the window, or for which `hash` has no room.
  COLL_OUTLINE Cursor addSlowly(Word word, Site site) {
    Hash rest = hashed();
    if (rest.room > 0)
      return addAnywhere(word, site);
    Word low = word, high = word;
    if (capacity) {
      Word keys = larger(expected(), size() + 1);
      if (size() > rest.size()) {
        low = smaller(low, start() + dense().next(kNone));
        high = larger(high, start() + dense().previous(kNone));
      }
      // A window that is kept for its room must not shrink with each move.
      if (expected() && word > start() && fitsDense(word - start(), keys, 4))
        low = start();
      if (2 * rest.size() <= size() && fitsDense(high - low, keys, 4))
        moveWindow(low, high, word, site);
      else if (2 * rest.size() + kFewKeys > size())
        hashAll(keys, site);
      return addAnywhere(word, site);
    }

    // A few keys say little about where the rest will lie, unless near zero.
    if (size() < kFewKeys)
      low = 0;
    // Scattered keys end this at once.
    Word ahead = 0, key = 0;
    auto fits = [&] { return fitsDense(high - low, size() + 1, 3); };
    for (Cursor cursor = kNone;
         fits() && (cursor = hash.scan(cursor, ahead)) != kNone;) {
      hash.key(cursor, &key);
      low = smaller(low, Layout::keyWord(&key));
      high = larger(high, Layout::keyWord(&key));
    }
    if (fits())
      moveWindow(low, high, word, site);
    return addAnywhere(word, site);
  }

  Hash hash;
  /// That of the window, or 0 while all keys are hashed.
  Word capacity;
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_ADAPTIVETABLE_H
