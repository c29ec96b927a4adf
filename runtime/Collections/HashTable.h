//===- HashTable.h - A flat hash map or set ---------------------*- C++ -*-===//
//
// Slots come in groups of 15. A group has 16 control bytes: a tag of 8 hash
// bits for each slot (0 if it is empty), and a byte with a bit for each class
// of tags that have overflowed into a later group. A lookup compares all tags
// at once, and stops at the first group that its class never overflowed, so
// erasing needs no tombstones. This is the scheme of Joaquín M López Muñoz's
// boost::unordered_flat_map, after Abseil's and Folly's tables.
//
// One block holds the control bytes, then the slots, and then a summary. A
// cursor is the number of a control byte. Empty slots are kept cheap: a large
// value has a block of its own, and a table of one group has only as many
// slots as it needs.
//
// The hash depends on a seed, which changes when an insertion has had to probe
// far. That happens when a table is filled in the order of a larger one, which
// would otherwise take more than linear time. It uses no address and no
// randomness, so the order of a table is the same in each run.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_HASHTABLE_H
#define MEMOPT_RUNTIME_COLLECTIONS_HASHTABLE_H

#include "BitCursors.h"
#include "Group.h"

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
    uint32_t tags = tagsOf(hash);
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
    return place(key, site);
  }

  /// The room may never be used. So a table grows towards it in large steps.
  COLL_INLINE void reserve(Word wanted, Site site) {
    if (wanted <= (!control ? 0 : mask ? limitOf(mask + 1) : count + room))
      return;
    HashTable copy = *this;
    copy.expect(wanted, site);
    *this = copy;
  }

  /// An overflow bit is never cleared, and makes misses slower. So a slot that
  /// may have caused one gives no room back, which brings on a rehash in time.
  COLL_INLINE void erase(Cursor cursor) {
    Word group = Word(cursor) / 16;
    bool wasAlone = match(group, 0) + (1U << (cursor & 15)) == kAllSlots;
    if (isIndirect())
      collRelease(value(cursor));
    room += !hasOverflowed(group, control[cursor]);
    control[cursor] = 0;
    --count;
    if (wasAlone && summary().exists()) [[unlikely]] {
      if (!bitsFrom(cursor & ~63))
        summary().remove(group / 4);
      // Cursors must stay valid, so it is the next insertion that shrinks.
      if (mask >= 1023 && count < mask / 2)
        room = kCrowded;
    }
  }

  COLL_INLINE bool holds(Cursor cursor) const {
    return Word(cursor) < bitCount() && (cursor & 15) != kSlots &&
           control[cursor];
  }

  COLL_INLINE char *value(Cursor cursor) const {
    return isIndirect() ? link(cursor) : slot(cursor) + Layout::valueOffset();
  }

  COLL_INLINE char *keyAt(Cursor cursor) const { return slot(cursor); }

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
    releaseValues();
    memset(control, 0, bitCount());
    if (summary().exists())
      memset(summary().bits, 0, summaryBytes());
    room = mask ? limitOf(mask + 1) : room + count;
    count = 0;
  }

  COLL_INLINE void duplicate(Site site) {
    HashTable copy = *this;
    copy.copyBlock(site);
    *this = copy;
  }

  COLL_INLINE void release() {
    releaseValues();
    collRelease(control);
  }

  COLL_INLINE Summary summary() const {
    return {reinterpret_cast<Word *>(control + (mask + 1) * groupBytes()),
            (mask + 1) / 4};
  }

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
  /// A value of `room` that asks for a rehash, with a new seed.
  static constexpr int64_t kCrowded = INT64_MIN / 2;

  /// The load is at most 7/8.
  COLL_INLINE static Word limitOf(Word groups) {
    return groups * kSlots * 7 / 8;
  }
  COLL_INLINE static bool isIndirect() { return Layout::valueSize() > 64; }
  COLL_INLINE static Word slotSize() {
    Word key = Layout::keySize();
    return isIndirect() ? roundUp(key + 8, key % 16 ? 8 : 16)
                        : Layout::slotSize();
  }
  /// Many tables stay tiny, so the first block is small.
  COLL_INLINE static Word firstSlots() {
    return isIndirect()       ? 4
           : slotSize() <= 32 ? 208 / larger(slotSize(), 1)
                              : 1;
  }
  COLL_INLINE static Word groupBytes() { return 16 + kSlots * slotSize(); }
  COLL_INLINE Word summaryBytes() const {
    return Summary::bytesFor(summary().count);
  }
  /// The size of the block. One group never overflows, so it keeps its room.
  COLL_INLINE Word blockBytes(Site site) const {
    return mask ? countBytes(mask + 1, groupBytes(), site) + summaryBytes()
                : 16 + (count + room) * slotSize();
  }

  /// These bits of `seed` hold the logarithm of the groups reserved for.
  static constexpr Word kReservedBits = 63;
  COLL_INLINE Word reservedGroups() const {
    return Word(1) << (seed & kReservedBits);
  }

  /// One product alone would be faster, but crowds the keys of some strides.
  COLL_INLINE Word hashOf(const void *key) const {
    return mix(Layout::keyWord(key)) * (seed | kReservedBits);
  }
  COLL_INLINE Word homeOf(Word hash) const { return hash >> 24 & mask; }
  COLL_INLINE static uint32_t tagsOf(Word hash) { return kTags[hash >> 56]; }

  COLL_INLINE static Cursor cursorOf(Word group, Word position) {
    assume(position < kSlots);
    return validCursor(group * 16 + position);
  }
  COLL_INLINE char *slot(Cursor cursor) const {
    return reinterpret_cast<char *>(control) + (mask + 1) * 16 +
           (Word(cursor) - Word(cursor) / 16) * slotSize();
  }
  /// The address of a value that has a block of its own.
  COLL_INLINE char *&link(Cursor cursor) const {
    return *reinterpret_cast<char **>(slot(cursor) + slotSize() - 8);
  }

  template <typename Visit>
  COLL_INLINE void forEach(Visit visit) const {
    Word ahead = 0;
    for (Cursor cursor = kNone; (cursor = this->scan(cursor, ahead)) != kNone;)
      visit(cursor);
  }

  COLL_INLINE void releaseValues() const {
    if (isIndirect())
      forEach([&](Cursor cursor) { collRelease(link(cursor)); });
  }

  COLL_OUTLINE void copyBlock(Site site) {
    const HashTable old = *this;
    if (!control)
      return;
    control = static_cast<uint8_t *>(collAllocate(blockBytes(site), site));
    if (count >= mask) {
      memcpy(control, old.control, blockBytes(site));
    } else {
      memcpy(control, old.control, bitCount());
      memcpy(summary().bits, old.summary().bits, summaryBytes());
      forEach([&](Cursor cursor) {
        memcpy(slot(cursor), old.slot(cursor), slotSize());
      });
    }
    if (isIndirect())
      forEach([&](Cursor cursor) {
        link(cursor) = duplicateBlock(link(cursor), Layout::valueSize(), site);
      });
  }

  COLL_INLINE uint32_t match(Word group, uint32_t tags) const {
    return matchBytes(control + group * 16, tags) & kAllSlots;
  }
  COLL_INLINE Cursor findIn(Word group, uint32_t tags, const void *key) const {
    Word hits = match(group, tags);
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
    // LLVM would take the byte from the vector of tags, by way of the stack.
    return control[conceal(group * 16) + kSlots] >> (tag & 7) & 1;
  }
  COLL_INLINE void markOverflow(Word group, uint8_t tag) {
    control[group * 16 + kSlots] |= 1U << (tag & 7);
  }

  /// Adds a key for which there is room.
  COLL_INLINE Cursor place(const void *key, Site site) {
    Word hash = hashOf(key), group = homeOf(hash);
    uint8_t tag = tagsOf(hash);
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
    if (empty == kAllSlots && summary().exists()) [[unlikely]]
      summary().add(group / 4);
    Cursor cursor = cursorOf(group, lowestBit(empty));
    if (isIndirect())
      link(cursor) =
          static_cast<char *>(collAllocate(Layout::valueSize(), site));
    return fill(cursor, tag, key, Layout::keySize());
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
    uint8_t tag = tagsOf(hash);
    for (Word step = 1; isFull(group); ++step) [[unlikely]] {
      markOverflow(group, tag);
      group = (group + step) & mask;
    }
    uint8_t &used = control[group * 16 + kSlots];
    Word position = used;
    used = position + 1 == kSlots ? 0 : position + 1;
    fill(cursorOf(group, position), tag, from, slotSize());
  }
  COLL_INLINE bool isFull(Word group) const {
    return control[group * 16 + kSlots - 1];
  }

  COLL_INLINE static Word groupsFor(Word keys) {
    Word groups = 1;
    while (limitOf(groups) < keys)
      groups *= 2;
    return groups;
  }

  /// The steps towards a reserved size are an eighth of it, a 64th, and so on.
  /// Returns the first that has at least `groups`.
  COLL_INLINE static Word stepFrom(Word groups, Word reserved) {
    while (reserved / 8 >= groups)
      reserved /= 8;
    return larger(groups, reserved);
  }

  COLL_OUTLINE void expect(Word wanted, Site site) {
    constexpr Word kFirstStepBytes = 128 << 10;
    // This check keeps `groupsFor` from overflowing.
    countBytes(wanted, 16, site);
    Word reserved = groupsFor(wanted);
    Word least = larger(groupsFor(count), kFirstStepBytes / groupBytes() + 1);
    Word groups = stepFrom(smaller(least, reserved), reserved);
    if (control && mask && groups <= mask + 1 && reserved <= reservedGroups())
      return;
    moveTo(groups, wanted, (nextSeed() & ~kReservedBits) | highestBit(reserved),
           site);
  }

  COLL_INLINE Word nextSeed() const {
    if (!control)
      return 0xd6e8feb86659fd80;
    return room < 0 ? (mix(seed) & ~kReservedBits) | (seed & kReservedBits)
                    : seed;
  }

  /// Makes room for one more key, and for `wanted` in all.
  COLL_OUTLINE void rehash(Word wanted, Site site) {
    Word groups = mask + 1, limit = limitOf(groups);
    if (count >= limit - limit / 16)
      groups = stepFrom(2 * groups, reservedGroups());
    else if (count < limit / 16)
      groups = groupsFor(2 * count);
    moveTo(larger(groups, groupsFor(wanted)), wanted, nextSeed(), site);
  }

  COLL_OUTLINE void moveTo(Word groups, Word wanted, Word newSeed, Site site) {
    const HashTable old = *this;
    HashTable table = old;
    Word limit = limitOf(groups);
    if (groups == 1)
      limit =
          smaller(limit, larger(larger(wanted, 2 * count + 1), firstSlots()));
    table.seed = newSeed;
    table.mask = groups - 1;
    table.room = limit - count;
    // In one group, each entry can stay where it is.
    if (groups == 1 && !mask && control) {
      table.control = static_cast<uint8_t *>(growBlock(
          control, old.blockBytes(site), table.blockBytes(site), site));
      *this = table;
      return;
    }
    table.control =
        static_cast<uint8_t *>(collAllocate(table.blockBytes(site), site));
    memset(table.control, 0, groups * 16);

    old.forEach([&](Cursor cursor) { table.moveIn(old.slot(cursor)); });
    for (Word group = 0; group < groups; ++group)
      table.control[group * 16 + kSlots] *= table.isFull(group);
    if (table.summary().exists())
      memset(table.summary().bits, 0, table.summaryBytes());
    table.summarize();
    collRelease(control);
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
