//===- ExportSeq.cpp - What generated code calls on a seq -----------------===//
//
// The caller has checked every position.
//
//===----------------------------------------------------------------------===//

// The build names the implementation. This one is for editors and linters.
#ifndef COLL_CLASS
#include "Vector.h"
#define COLL_CLASS Vector
#define COLL_WORDS 3
#endif

#include "Export.h"

namespace memopt::runtime {

COLL_INLINE static inline void dropValues(Self &self, Word from, Word to,
                                          Pending *pending) {
  if (layoutValueOwns())
    for (Word position = from; position < to; ++position)
      layoutValueDrop(self.value(position), pending);
}

/// Returns a position, of the first `count`, before which the bytes are equal.
COLL_INLINE static inline Word skipEqualBytes(const Self &a, const Self &b,
                                              Word count) {
  constexpr Word kRun = 256;
  Word position = 0;
  while (count - position >= kRun &&
         areSameBytes(a.value(position), b.value(position),
                      kRun * layoutValueSize()))
    position += kRun;
  return position;
}

extern "C" {

COLL_INLINE Word size(const Self &self) { return self.size(); }

COLL_INLINE void *value(const Self &self, Word position) {
  return self.value(position);
}

/// Returns a new last element, which the caller sets.
COLL_INLINE void *append(Self &self, Site site) { return self.append(site); }

COLL_INLINE void *insert(Self &self, Word position, Site site) {
  self.open(position, 1, site);
  return self.value(position);
}

/// `source` is not `self`, nor inside it.
COLL_INLINE void insertRange(Self &self, Word position, const Self &source,
                             Word from, Word to, Site site) {
  self.open(position, to - from, site);
  if (from == to)
    return;
  memcpy(self.value(position), source.value(from),
         (to - from) * layoutValueSize());
  if (layoutValueOwns())
    for (; from < to; ++from, ++position)
      layoutValueClone(self.value(position), site, nullptr);
}

COLL_INLINE void insertZeros(Self &self, Word position, Word count, Site site) {
  countBytes(count, layoutValueSize(), site);
  self.open(position, count, site);
  if (count)
    memset(self.value(position), 0, count * layoutValueSize());
}

COLL_INLINE void removeRange(Self &self, Word from, Word to) {
  dropValues(self, from, to, nullptr);
  self.close(from, to);
}

/// Removes the last element, which the caller has moved away.
COLL_INLINE void forgetLast(Self &self) {
  self.close(self.size() - 1, self.size());
}

COLL_INLINE void trim(Self &self, Site site) { self.trim(site); }

COLL_INLINE void view(Self &self, char *elements, Word count) {
  self.view(elements, count);
}

/// Makes an empty seq hold `count` zeros.
COLL_INLINE void fillZeros(Self &self, Word count, Site site) {
  self.fillZeros(count, site);
}

/// Makes an empty seq hold `count` copies of `model`, which holds a collection.
void fillCopies(Self &self, Word count, const void *model, Site site) {
  self.open(0, count, site);
  for (Word position = 0; position < count; ++position)
    layoutValueClone(memcpy(self.value(position), model, layoutValueSize()),
                     site, nullptr);
}

COLL_INLINE void reserve(Self &self, Word count, Site site) {
  self.reserve(count, site);
}

COLL_INLINE void clear(Self &self) { removeRange(self, 0, self.size()); }

void reverse(Self &self) {
  for (Word low = 0, high = self.size(); low + 1 < high;)
    swapBytes(self.value(low++), self.value(--high), layoutValueSize());
}

/// Returns the first position from `from` on that holds `wanted`, or the size.
Word findValue(const Self &self, const void *wanted, Word from) {
  Word count = self.size();
  if (layoutValueIsBytes() && layoutValueSize() == 1 && from < count) {
    const void *found = memchr(
        self.value(from), *static_cast<const char *>(wanted), count - from);
    return found ? static_cast<const char *>(found) - self.value(0) : count;
  }
  while (from < count && !layoutValueEqual(self.value(from), wanted, nullptr))
    ++from;
  return from;
}

bool equal(const Self &a, const Self &b, Pending *pending) {
  Word count = a.size();
  if (count != b.size())
    return false;
  if (layoutValueIsBytes())
    return !count ||
           areSameBytes(a.value(0), b.value(0), count * layoutValueSize());
  for (Word position = 0; position < count; ++position)
    if (!layoutValueEqual(a.value(position), b.value(position), pending))
      return false;
  return true;
}

/// The bytes of a string are unsigned.
int order(const Self &a, const Self &b) {
  Word count = smaller(a.size(), b.size());
  int sign = 0;
  if (layoutValueIsBytes() && layoutValueSize() == 1)
    sign = count ? memcmp(a.value(0), b.value(0), count) : 0;
  else
    for (Word position = layoutValueIsBytes() ? skipEqualBytes(a, b, count) : 0;
         !sign && position < count; ++position)
      sign = layoutValueOrder(a.value(position), b.value(position));
  return sign ? sign : (a.size() > b.size()) - (a.size() < b.size());
}

Word digest(const Self &self) {
  Word sum = self.size();
  for (Word position = 0; position < self.size(); ++position)
    sum = combine(sum, layoutValueDigest(self.value(position)));
  return sum;
}

void drop(Self &self, Pending *pending) {
  dropValues(self, 0, self.size(), pending);
  self.release();
}

void clone(Self &self, Site site, Pending *pending) {
  self.duplicate(site);
  if (layoutValueOwns())
    for (Word position = 0; position < self.size(); ++position)
      layoutValueClone(self.value(position), site, pending);
}

} // extern "C"
} // namespace memopt::runtime
