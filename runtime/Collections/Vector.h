//===- Vector.h - A seq in one growing block --------------------*- C++ -*-===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_VECTOR_H
#define MEMOPT_RUNTIME_COLLECTIONS_VECTOR_H

#include "Support.h"

namespace memopt::runtime {

template <typename Layout>
class Vector {
public:
  COLL_INLINE Word size() const { return count; }

  COLL_INLINE char *value(Word position) const {
    return data + position * Layout::valueSize();
  }

  COLL_INLINE char *append(Site site) {
    if (count == capacity) [[unlikely]]
      grow(count + 1, site);
    return value(count++);
  }

  /// Makes room for `gap` elements before `position`.
  COLL_INLINE void open(Word position, Word gap, Site site) {
    if (gap > capacity - count) [[unlikely]]
      grow(count + gap, site);
    if (position != count)
      memmove(value(position + gap), value(position),
              (count - position) * Layout::valueSize());
    count += gap;
  }

  COLL_INLINE void reserve(Word wanted, Site site) {
    if (wanted <= capacity)
      return;
    capacity = larger(wanted, 2 * capacity);
    data = reserved(data, capacity, site);
  }

  /// Gives most of a block back, if most of it is unused.
  COLL_INLINE void trim(Site site) {
    if (count && count < capacity / 8 && capacity * Layout::valueSize() >= 1024)
        [[unlikely]] {
      char *old = data;
      duplicate(site);
      collRelease(old);
    }
  }

  /// Makes a header that only borrows its elements.
  COLL_INLINE void view(char *elements, Word size) {
    data = elements;
    count = capacity = size;
  }

  COLL_INLINE void close(Word from, Word to) {
    if (to != count)
      memmove(value(from), value(to), (count - to) * Layout::valueSize());
    count -= to - from;
  }

  COLL_INLINE void fillZeros(Word zeros, Site site) {
    if (zeros)
      data = static_cast<char *>(collAllocateZeros(
          countBytes(zeros, Layout::valueSize(), site), site));
    count = capacity = zeros;
  }

  /// Gives a bytewise copy of a header a block of its own.
  COLL_INLINE void duplicate(Site site) {
    data = count ? duplicateBlock(data, count * Layout::valueSize(), site)
                 : nullptr;
    capacity = count;
  }

  COLL_INLINE void release() { collRelease(data); }

private:
  COLL_INLINE void grow(Word wanted, Site site) {
    // A first block of up to 24 bytes costs no more than the smallest. After
    // it, capacities are mostly powers of two.
    Word size = larger(Layout::valueSize(), 1);
    Word least = !capacity ? 24 / size : capacity <= 24 / size ? 64 / size : 0;
    capacity = larger(wanted, larger(2 * capacity, least));
    data = resized(data, count, capacity, site);
  }

  /// `realloc` can grow a large block by remapping it, without a copy.
  COLL_OUTLINE static char *resized(char *block, Word used, Word elements,
                                    Site site) {
    return static_cast<char *>(
        growBlock(block, used * Layout::valueSize(),
                  countBytes(elements, Layout::valueSize(), site), site));
  }

  COLL_OUTLINE static char *reserved(char *block, Word elements, Site site) {
    return static_cast<char *>(collReserve(
        block, countBytes(elements, Layout::valueSize(), site), site));
  }

  char *data;
  Word count, capacity;
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_VECTOR_H
