//===- Index.h - Find a table's nodes by hash -------------------*- C++ -*-===//
//
// An open-addressed index of pointers, after Facebook's F14. A group is one
// cache line: seven one-byte tags, which one comparison searches, and seven
// pointers. A full group counts the nodes that passed it by, so a search ends
// at the first group whose count is zero, and erasing leaves no tombstones.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_INDEX_H
#define MEMOPT_RUNTIME_MODELS_INDEX_H

#include "Binding.h"

namespace __memopt {

struct Group {
  static constexpr unsigned kSlots = 7;
  static constexpr unsigned char kSaturated = 255;
  /// The lowest and the highest bit of each tag.
  static constexpr Word kLow = 0x01010101010101, kHigh = kLow << 7;

  /// Zero for a free slot. The others have their highest bit set.
  unsigned char tags[kSlots];
  /// How many nodes passed this group by because it was full.
  unsigned char overflow;
  char *values[kSlots];

  [[gnu::always_inline]] Word getWord() const {
    Word word;
    __builtin_memcpy(&word, this, sizeof word);
    return word;
  }
  /// These give the highest bit of each tag that they select. The first may
  /// also select a few other slots that are full.
  [[gnu::always_inline]] Word match(unsigned char tag) const {
    Word differences = getWord() ^ tag * kLow;
    return (differences - kLow) & ~differences & kHigh;
  }
  [[gnu::always_inline]] Word matchFull() const { return getWord() & kHigh; }
  [[gnu::always_inline]] Word matchFree() const { return ~getWord() & kHigh; }
  [[gnu::always_inline]] static unsigned getSlot(Word matches) {
    return __builtin_ctzll(matches) / 8;
  }
};

struct [[gnu::visibility("hidden")]] Index {
  Group *groups;
  /// One less than the number of groups, which is a power of two.
  Size mask;

  [[gnu::always_inline]] static unsigned char getTag(Word hash) {
    return hash >> 57 | 128;
  }
  [[gnu::always_inline]] static Size getStep(Word hash) {
    return hash >> 56 | 1;
  }
  /// The most nodes that an index with `mask` takes.
  [[gnu::always_inline]] static Size getCapacity(Size mask) {
    return mask * 11 / 2 + Group::kSlots;
  }

  /// Returns the slot of the node with `hash` that `accepts` takes, or null.
  template <class Test>
  [[gnu::always_inline]] char **find(Word hash, Test accepts) const {
    Size at = hash, left = mask;
    do {
      Group &group = groups[at & mask];
      for (Word matches = group.match(getTag(hash)); matches;
           matches &= matches - 1) {
        char **slot = group.values + Group::getSlot(matches);
        if (__builtin_expect(accepts(*slot), 1)) {
          __builtin_assume(*slot != nullptr);
          return slot;
        }
      }
      if (__builtin_expect(!group.overflow, 1))
        break;
      at += getStep(hash);
    } while (left--);
    return nullptr;
  }

  /// There must be room.
  [[gnu::always_inline]] void add(Word hash, char *value) const {
    for (Size at = hash;; at += getStep(hash)) {
      Group &group = groups[at & mask];
      Word free = group.matchFree();
      if (__builtin_expect(free != 0, 1)) {
        // A store of the whole word can be forwarded to the next `match`.
        Word word = group.getWord() | ((free & -free) >> 7) * getTag(hash);
        __builtin_memcpy(&group, &word, sizeof word);
        group.values[Group::getSlot(free)] = value;
        return;
      }
      group.overflow += group.overflow != Group::kSaturated;
    }
  }

  struct Filler;

  [[gnu::always_inline]] void remove(Word hash, char **slot) const {
    for (Size at = hash;; at += getStep(hash)) {
      Group &group = groups[at & mask];
      Size number = (Size(slot) - Size(group.values)) / sizeof *slot;
      if (__builtin_expect(number < Group::kSlots, 1)) {
        group.tags[number] = 0;
        return;
      }
      group.overflow -= group.overflow != Group::kSaturated;
    }
  }

  template <class Visit>
  [[gnu::always_inline]] void forEach(Visit visit) const {
    for (Group *group = groups; group <= groups + mask; ++group)
      for (Word full = group->matchFull(); full; full &= full - 1)
        visit(group->values[Group::getSlot(full)]);
  }

  void clear() const {
    for (Size at = 0; at <= mask; ++at)
      __builtin_memset(groups + at, 0, Group::kSlots + 1);
  }

  /// In a large index each group is one cache line, and the word before the
  /// first holds the block.
  static constexpr bool isAligned(Size mask) { return mask >= 15; }
  static constexpr Size getBytes(Size mask) {
    return (mask + 1 + isAligned(mask)) * sizeof(Group);
  }
  /// Returns an empty index for `wanted` nodes or more. It has no groups if
  /// `allocate` returns null.
  template <class Allocate>
  [[gnu::always_inline]] static Index allocate(Size wanted, Allocate allocate) {
    Size mask = 0;
    while (getCapacity(mask) < wanted)
      mask = mask * 2 + 1;
    char *block = static_cast<char *>(allocate(getBytes(mask))), *start = block;
    if (!block)
      return {};
    if (isAligned(mask)) {
      start += sizeof(Group) - Size(block) % sizeof(Group);
      __builtin_memcpy(start - sizeof block, &block, sizeof block);
    }
    Index index = {reinterpret_cast<Group *>(start), mask};
    index.clear();
    return index;
  }
  [[gnu::noinline]] static Index allocate(Size wanted) {
    return allocate(wanted, [](Size bytes) { return ::operator new(bytes); });
  }
  char *getBlock() const {
    char *block = reinterpret_cast<char *>(groups);
    if (isAligned(mask))
      __builtin_memcpy(&block, block - sizeof block, sizeof block);
    return block;
  }
  void release() const { __memopt::deleteBlock(getBlock(), getBytes(mask)); }
};

/// Adds many nodes in batches, so that their cache misses overlap.
struct Index::Filler {
  static constexpr unsigned kBatch = 32;

  explicit Filler(Index index) : index(index) {}
  [[gnu::always_inline]] void add(Word hash, char *value) {
    __builtin_prefetch(index.groups + (hash & index.mask), 1);
    hashes[count] = hash;
    values[count] = value;
    if (++count == kBatch)
      flush();
  }
  [[gnu::noinline]] void flush() {
    for (unsigned each = 0; each < count; ++each)
      index.add(hashes[each], values[each]);
    count = 0;
  }

  Index index;
  unsigned count = 0;
  Word hashes[kBatch];
  char *values[kBatch];
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_INDEX_H
