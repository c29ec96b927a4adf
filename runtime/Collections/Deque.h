//===- Deque.h - A seq that is cheap at both ends ---------------*- C++ -*-===//
//
// The elements lie side by side in one block, with room before and after them,
// so a position costs no more than in a vector. An insertion or a removal moves
// the elements on its shorter side. When a side has no room, the elements move
// to a block of one and a half times their number. That leaves room on both
// sides in proportion to the size, which pays for the move.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_DEQUE_H
#define MEMOPT_RUNTIME_COLLECTIONS_DEQUE_H

#include "Support.h"

namespace memopt::runtime {

template <typename Layout>
class Deque {
public:
  COLL_INLINE Word size() const { return count; }

  COLL_INLINE char *value(Word position) const {
    return data + bytes(position);
  }

  COLL_INLINE char *append(Site site) {
    if (count == capacity) [[unlikely]]
      makeRoom(0, 1, site);
    return value(count++);
  }

  /// Makes room for `gap` elements before `position`.
  COLL_INLINE void open(Word position, Word gap, Site site) {
    if (position < count - position) {
      if (gap > front) [[unlikely]]
        makeRoom(gap, 0, site);
      advance(0 - gap);
      if (position)
        memmove(data, value(gap), bytes(position));
    } else {
      if (gap > capacity - count) [[unlikely]]
        makeRoom(0, gap, site);
      if (position != count)
        memmove(value(position + gap), value(position),
                bytes(count - position));
    }
    count += gap;
  }

  COLL_INLINE void reserve(Word wanted, Site site) {
    if (wanted > capacity)
      makeRoom(0, wanted - count, site);
  }

  COLL_INLINE void trim(Site site) {
    if (count && count < (front + capacity) / 8 &&
        bytes(front + capacity) >= 1024) [[unlikely]]
      makeRoom(0, 0, site);
  }

  COLL_INLINE void view(char *elements, Word size) {
    data = elements;
    count = capacity = size;
    front = 0;
  }

  COLL_INLINE void close(Word from, Word to) {
    if (from < count - to) {
      if (from)
        memmove(value(to - from), data, bytes(from));
      advance(to - from);
    } else if (to != count) {
      memmove(value(from), value(to), bytes(count - to));
    }
    count -= to - from;
  }

  COLL_INLINE void fillZeros(Word zeros, Site site) {
    view(zeros ? static_cast<char *>(collAllocateZeros(
                     countBytes(zeros, Layout::valueSize(), site), site))
               : nullptr,
         zeros);
  }

  /// Gives a bytewise copy of a header a block of its own.
  COLL_INLINE void duplicate(Site site) {
    view(count ? duplicateBlock(data, bytes(count), site) : nullptr, count);
  }

  COLL_INLINE void release() { collRelease(data - bytes(front)); }

private:
  COLL_INLINE static Word bytes(Word elements) {
    return elements * Layout::valueSize();
  }

  /// Moves the start by `elements`, which may have wrapped below zero.
  COLL_INLINE void advance(Word elements) {
    data += int64_t(bytes(elements));
    front += elements;
    capacity -= elements;
  }

  COLL_INLINE void makeRoom(Word before, Word after, Site site) {
    Deque copy = *this;
    copy.relocate(before, after, site);
    *this = copy;
  }

  COLL_OUTLINE void relocate(Word before, Word after, Site site) {
    countBytes(before + after, Layout::valueSize(), site);
    Word spare = count / 2 + 4, old = front + capacity;
    Word total = before + count + after + spare;
    Word start = before + (before ? spare - spare / 4 : spare / 4);
    char *block = data - bytes(front);
    auto resize = [&] {
      block = static_cast<char *>(collReallocate(
          block, countBytes(total, Layout::valueSize(), site), site));
    };
    if (total > old)
      resize();
    else if (total >= old / 4)
      total = old;
    memmove(block + bytes(start), block + bytes(front), bytes(count));
    if (total < old)
      resize();
    data = block + bytes(start);
    front = start;
    capacity = total - start;
  }

  /// The first element.
  char *data;
  /// `capacity` counts from the first element, and `front` is the room before.
  Word count, capacity, front;
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_DEQUE_H
