//===- AdaptiveTable.h - Hashed or indexed, as the keys allow ---*- C++ -*-===//
//
// It is a `HashTable` or a `DenseTable`, and thinks again whenever it has to
// grow. It turns dense if that takes little more room than the next hash table
// would, and turns back if a large key would make it take much more. So its
// size is always in proportion to the most keys that it has held. Many
// insertions lie between two changes to dense, which pays for them.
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
    if (Layout::keyWord(key) < capacity) [[likely]]
      return dense().find(key);
    return capacity ? kNone : hash.find(key);
  }

  COLL_INLINE Cursor add(const void *key, Site site) {
    Word word = Layout::keyWord(key);
    if (word >= capacity && (capacity || hash.room <= 0)) [[unlikely]] {
      AdaptiveTable copy = *this;
      copy.makeRoom(word, site);
      *this = copy;
    }
    if (!capacity)
      return hash.place(key);
    ++hash.count;
    return dense().place(word);
  }

  COLL_INLINE void erase(Cursor cursor) {
    if (!capacity)
      return hash.erase(cursor);
    dense().erase(cursor);
    --hash.count;
  }

  COLL_INLINE bool holds(Cursor cursor) const {
    return capacity ? dense().holds(cursor) : hash.holds(cursor);
  }

  COLL_INLINE char *value(Cursor cursor) const {
    return capacity ? dense().value(cursor) : hash.value(cursor);
  }

  COLL_INLINE void key(Cursor cursor, void *out) const {
    capacity ? dense().key(cursor, out) : hash.key(cursor, out);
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
    hash.count = 0;
  }

  COLL_INLINE void duplicate(Site site) {
    if (!capacity)
      return hash.duplicate(site);
    Dense copy = dense();
    copy.duplicate(site);
    become(copy, 0);
  }

  COLL_INLINE void release() { hash.release(); }

  COLL_INLINE Word bitCount() const {
    return capacity ? capacity : hash.bitCount();
  }
  COLL_INLINE Word bitsFrom(Word base) const {
    return capacity ? dense().bitsFrom(base) : hash.bitsFrom(base);
  }

private:
  using Dense = DenseTable<Layout>;
  using Hash = HashTable<Layout>;

  static constexpr Word kFewKeys = 64;

  COLL_INLINE static Word larger(Word a, Word b) { return a > b ? a : b; }

  /// Returns true if a dense table up to `word` takes at most `factor` times
  /// the room of a full hash table of `count` keys.
  COLL_INLINE static bool fitsDense(Word word, Word count, Word factor) {
    using Wide = unsigned __int128;
    return Wide(word / Dense::kChunk + 1) * Dense::chunkBytes() <=
           Wide(count) * factor * (Layout::slotSize() + 2);
  }

  COLL_INLINE Dense dense() const {
    Dense view;
    view.bits = reinterpret_cast<Word *>(hash.control);
    view.count = hash.count;
    view.capacity = capacity;
    return view;
  }

  /// While dense: the most keys that were reserved for, or cleared.
  COLL_INLINE Word &expected() { return hash.mask; }

  COLL_INLINE void become(const Dense &table, Word keys) {
    hash.control = reinterpret_cast<uint8_t *>(table.bits);
    hash.count = table.count;
    capacity = table.capacity;
    expected() = keys;
  }

  /// `Layout` has no type for a key, but it fits a word.
  template <typename From, typename To>
  COLL_INLINE static void moveAll(From &from, To &to, Site site) {
    Word ahead = 0, key = 0;
    for (Cursor cursor = kNone; (cursor = from.scan(cursor, ahead)) != kNone;) {
      from.key(cursor, &key);
      memcpy(to.value(to.add(&key, site)), from.value(cursor),
             Layout::valueSize());
    }
    from.release();
  }

  COLL_OUTLINE void expect(Word wanted, Site site) {
    countBytes(wanted, 16, site);
    Dense table = dense();
    if (!capacity)
      table.growPast(0, site);
    become(table, larger(expected(), wanted));
  }

  /// Afterwards the key `word` can be placed.
  COLL_OUTLINE void makeRoom(Word word, Site site) {
    if (capacity) {
      Dense table = dense();
      Word keys = larger(expected(), hash.count + 1);
      if (fitsDense(word, keys, 6)) {
        table.growPast(word, site);
        return become(table, expected());
      }
      *this = AdaptiveTable();
      hash.reserve(keys, site);
      moveAll(table, hash, site);
      if (hash.room <= 0)
        hash.rehash(0, site);
      return;
    }

    // Scattered keys end this at once.
    Word largest = word, ahead = 0, key = 0;
    auto fits = [&] { return fitsDense(largest, hash.count + 1, 3); };
    for (Cursor cursor = kNone;
         fits() && (cursor = hash.scan(cursor, ahead)) != kNone;) {
      hash.key(cursor, &key);
      largest = larger(largest, Layout::keyWord(&key));
    }
    if (!fits())
      return hash.rehash(0, site);
    Dense table = Dense();
    table.growPast(largest, site);
    moveAll(hash, table, site);
    become(table, 0);
  }

  /// While dense, this holds the block and the count.
  Hash hash;
  /// That of the dense table, or 0 while hashed.
  Word capacity;
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_ADAPTIVETABLE_H
