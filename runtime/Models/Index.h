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
  using Bytes = unsigned char __attribute__((vector_size(8)));

  /// Zero for a free slot.
  unsigned char tags[kSlots];
  /// How many nodes passed this group by because it was full.
  unsigned char overflow;
  char *values[kSlots];

  /// Bit `8 * slot` of the result is set for each slot that has `tag`.
  [[gnu::always_inline]] Word match(unsigned char tag) const {
    Bytes bytes;
    __builtin_memcpy(&bytes, this, sizeof bytes);
    return (Word)(bytes == tag) & 0x01010101010101;
  }
  [[gnu::always_inline]] static unsigned getSlot(Word matches) {
    return __builtin_ctzll(matches) / 8;
  }
};

struct Index {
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
      Word free = group.match(0);
      if (__builtin_expect(free != 0, 1)) {
        // A store of the whole word can be forwarded to the next `match`.
        Word word;
        __builtin_memcpy(&word, &group, sizeof word);
        word |= (free & -free) * getTag(hash);
        __builtin_memcpy(&group, &word, sizeof word);
        group.values[Group::getSlot(free)] = value;
        return;
      }
      group.overflow += group.overflow != Group::kSaturated;
    }
  }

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
      for (Word full = group->match(0) ^ 0x01010101010101; full;
           full &= full - 1)
        visit(group->values[Group::getSlot(full)]);
  }

  void clear() const {
    for (Size at = 0; at <= mask; ++at)
      __builtin_memset(groups + at, 0, Group::kSlots + 1);
  }

  /// Each group is one cache line. The word before the first holds the block.
  [[gnu::noinline]] static Index allocate(Size mask) {
    char *block =
        static_cast<char *>(::operator new((mask + 2) * sizeof(Group)));
    char *start = block + (sizeof(Group) - Size(block) % sizeof(Group));
    __builtin_memcpy(start - sizeof block, &block, sizeof block);
    Index index = {reinterpret_cast<Group *>(start), mask};
    index.clear();
    return index;
  }
  /// A single group is part of the table's first block.
  void release() const {
    if (!mask)
      return;
    char *block;
    __builtin_memcpy(&block, reinterpret_cast<char *>(groups) - sizeof block,
                     sizeof block);
    ::operator delete(block);
  }
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_INDEX_H
