//===- HashTable.h - A flat hash map or set ---------------------*- C++ -*-===//
//
// Slots come in groups of 15. A group has 16 control bytes: a tag of 8 hash
// bits for each slot (0 if it is empty), and a byte with a bit for each class
// of tags that have overflowed into a later group. A lookup compares all tags
// at once, and stops at the first group that its class never overflowed, so
// erasing needs no tombstones. This is the scheme of Joaquín M López Muñoz's
// boost::unordered_flat_map, after Abseil's and Folly's tables.
//
// One block holds the control bytes, then the slots. A cursor is the number of
// a control byte.
//
// The hash depends on a seed, which changes when an insertion has had to probe
// far. That happens when a table is filled in the order of a larger one, which
// would otherwise take more than linear time. It uses no address and no
// randomness, so the order of a table is the same in each run.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_HASHTABLE_H
#define MEMOPT_RUNTIME_COLLECTIONS_HASHTABLE_H

#include "Group.h"
#include "Support.h"

#include <array>

namespace memopt::runtime {

/// For the top byte of a hash, its tag four times over.
inline constexpr auto kTags = [] {
  std::array<uint32_t, 256> tags = {};
  for (uint32_t byte = 0; byte < tags.size(); ++byte)
    tags[byte] = (byte ? byte : 1) * 0x01010101;
  return tags;
}();

template <typename Layout>
class HashTable : public BitCursors<HashTable<Layout>> {
public:
  COLL_INLINE Word size() const { return count; }

  COLL_INLINE Cursor find(const void *key) const {
    if (!control) [[unlikely]]
      return kNone;
    Word hash = hashOf(key), group = homeOf(hash);
    uint32_t tags = kTags[hash >> 56];
    // Most lookups end in the first group, so that stands outside the loop.
    if (Cursor cursor = findIn(group, tags, key); cursor != kNone)
      return cursor;
    for (Word step = 1; hasOverflowed(group, tags); ++step) [[unlikely]] {
      if (step > mask)
        break;
      group = (group + step) & mask;
      if (Cursor cursor = findIn(group, tags, key); cursor != kNone)
        return cursor;
    }
    return kNone;
  }

  /// Adds a key that is absent, and leaves its value unset.
  COLL_INLINE Cursor add(const void *key, Site site) {
    if (room <= 0) [[unlikely]] {
      HashTable copy = *this;
      copy.rehash(0, site);
      *this = copy;
    }
    return place(key);
  }

  COLL_INLINE void reserve(Word wanted, Site site) {
    if (wanted <= (control ? limitOf(mask + 1) : 0))
      return;
    HashTable copy = *this;
    copy.rehash(wanted, site);
    *this = copy;
  }

  /// An overflow bit is never cleared, and makes misses slower. So a slot that
  /// may have caused one gives no room back, which brings on a rehash in time.
  COLL_INLINE void erase(Cursor cursor) {
    room += !hasOverflowed(Word(cursor) / 16, control[cursor]);
    control[cursor] = 0;
    --count;
  }

  COLL_INLINE bool holds(Cursor cursor) const {
    return Word(cursor) < bitCount() && (cursor & 15) != kSlots &&
           control[cursor];
  }

  COLL_INLINE char *value(Cursor cursor) const {
    return slot(cursor) + Layout::valueOffset();
  }

  COLL_INLINE void key(Cursor cursor, void *out) const {
    memcpy(out, slot(cursor), Layout::keySize());
  }

  COLL_INLINE void reset() {
    if (!control)
      return;
    // Otherwise each later use would pay for the size that it once had.
    if (mask >= 64 && count < mask) [[unlikely]] {
      release();
      *this = HashTable();
      return;
    }
    memset(control, 0, bitCount());
    count = 0;
    room = limitOf(mask + 1);
  }

  COLL_INLINE void duplicate(Site site) {
    control = reinterpret_cast<uint8_t *>(
        duplicateBlock(control, (mask + 1) * groupBytes(), site));
  }

  COLL_INLINE void release() { collRelease(control); }

  COLL_INLINE Word bitCount() const { return control ? (mask + 1) * 16 : 0; }

  COLL_INLINE Word bitsFrom(Word base) const {
    Word group = base / 16, bits = occupied(group);
    if (mask >= 1)
      bits |= occupied(group + 1) << 16;
    if (mask >= 3)
      bits |= occupied(group + 2) << 32 | occupied(group + 3) << 48;
    return bits;
  }

private:
  template <typename>
  friend class AdaptiveTable;

  static constexpr Word kSlots = 15;
  static constexpr uint32_t kAllSlots = (1U << kSlots) - 1;
  /// With random hashes, under one insertion in 10^10 passes this many groups.
  static constexpr Word kLongProbe = 32;
  /// A value of `room` that asks for a new seed.
  static constexpr int64_t kCrowded = INT64_MIN / 2;

  /// The load is at most 7/8.
  COLL_INLINE static Word limitOf(Word groups) {
    return groups * kSlots * 7 / 8;
  }
  COLL_INLINE static Word groupBytes() {
    return 16 + kSlots * Layout::slotSize();
  }

  COLL_INLINE Word hashOf(const void *key) const {
    return mix(Layout::keyWord(key)) * seed;
  }
  COLL_INLINE Word homeOf(Word hash) const { return hash >> 24 & mask; }
  COLL_INLINE static uint8_t tagOf(Word hash) { return kTags[hash >> 56]; }

  COLL_INLINE static Cursor cursorOf(Word group, Word position) {
    assume(position < kSlots);
    return validCursor(group * 16 + position);
  }
  COLL_INLINE char *slot(Cursor cursor) const {
    return reinterpret_cast<char *>(control) + (mask + 1) * 16 +
           (Word(cursor) - Word(cursor) / 16) * Layout::slotSize();
  }

  COLL_INLINE uint32_t match(Word group, uint32_t tags) const {
    return matchBytes(control + group * 16, tags) & kAllSlots;
  }
  COLL_INLINE Cursor findIn(Word group, uint32_t tags, const void *key) const {
    uint32_t hits = match(group, tags);
    if (!hits)
      return kNone;
    // Run ahead on a predicted hit, this overlaps the two cache misses.
    __builtin_prefetch(slot(cursorOf(group, 0)));
    do {
      Cursor cursor = cursorOf(group, lowestBit(hits));
      if (Layout::keyEqual(slot(cursor), key)) [[likely]]
        return cursor;
    } while (hits &= hits - 1);
    return kNone;
  }
  COLL_INLINE Word occupied(Word group) const {
    return match(group, 0) ^ kAllSlots;
  }
  COLL_INLINE bool hasOverflowed(Word group, uint8_t tag) const {
    return control[group * 16 + kSlots] >> (tag & 7) & 1;
  }
  COLL_INLINE void markOverflow(Word group, uint8_t tag) {
    control[group * 16 + kSlots] |= 1U << (tag & 7);
  }

  /// Adds a key for which there is room.
  COLL_INLINE Cursor place(const void *key) {
    Word hash = hashOf(key), group = homeOf(hash);
    uint8_t tag = tagOf(hash);
    uint32_t empty = match(group, 0);
    for (Word step = 1; !empty; ++step) [[unlikely]] {
      markOverflow(group, tag);
      if (step == kLongProbe)
        room = kCrowded;
      group = (group + step) & mask;
      empty = match(group, 0);
    }
    --room;
    ++count;
    return fill(cursorOf(group, lowestBit(empty)), tag, key, Layout::keySize());
  }

  COLL_INLINE Cursor fill(Cursor cursor, uint8_t tag, const void *from,
                          Word bytes) {
    control[cursor] = tag;
    memcpy(slot(cursor), from, bytes);
    return cursor;
  }

  /// Moves a slot into a table that is being built. Until a group is full, its
  /// overflow byte counts its slots: a vector load right after a store of one
  /// byte would stall.
  COLL_INLINE void moveIn(const void *from) {
    Word hash = hashOf(from), group = homeOf(hash);
    uint8_t tag = tagOf(hash);
    for (Word step = 1; isFull(group); ++step) [[unlikely]] {
      markOverflow(group, tag);
      group = (group + step) & mask;
    }
    uint8_t &used = control[group * 16 + kSlots];
    Word position = used;
    used = position + 1 == kSlots ? 0 : position + 1;
    fill(cursorOf(group, position), tag, from, Layout::slotSize());
  }
  COLL_INLINE bool isFull(Word group) const {
    return control[group * 16 + kSlots - 1];
  }

  COLL_OUTLINE void rehash(Word wanted, Site site) {
    const HashTable old = *this;
    HashTable table = old;
    Word groups = mask + 1, limit = limitOf(groups);
    if (!control)
      table.seed = 0xd6e8feb86659fd93;
    else if (room < 0)
      table.seed = mix(seed) | 1;
    if (count >= limit - limit / 16)
      groups *= 2;
    // This check keeps the loop from overflowing.
    countBytes(wanted, 16, site);
    while (limitOf(groups) < wanted)
      groups *= 2;
    table.control = static_cast<uint8_t *>(
        collAllocate(countBytes(groups, groupBytes(), site), site));
    table.mask = groups - 1;
    table.room = limitOf(groups) - count;
    memset(table.control, 0, groups * 16);

    Word ahead = 0;
    for (Cursor cursor = kNone; (cursor = old.scan(cursor, ahead)) != kNone;)
      table.moveIn(old.slot(cursor));
    for (Word group = 0; group < groups; ++group)
      table.control[group * 16 + kSlots] *= table.isFull(group);
    release();
    *this = table;
  }

  uint8_t *control;
  Word count;
  /// The insertions that are left until a rehash.
  int64_t room;
  /// The number of groups, which is a power of two, less one.
  Word mask;
  Word seed;
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_HASHTABLE_H
