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

COLL_INLINE static inline void dropValues(Self &self, Word from, Word to) {
  if (layoutValueOwns())
    for (Word position = from; position < to; ++position)
      layoutValueDrop(self.value(position));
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
  for (; from < to; ++from, ++position) {
    memcpy(self.value(position), source.value(from), layoutValueSize());
    if (layoutValueOwns())
      layoutValueClone(self.value(position), site);
  }
}

COLL_INLINE void removeRange(Self &self, Word from, Word to) {
  dropValues(self, from, to);
  self.close(from, to);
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
                     site);
}

COLL_INLINE void reserve(Self &self, Word count, Site site) {
  self.reserve(count, site);
}

COLL_INLINE void clear(Self &self) { removeRange(self, 0, self.size()); }

void drop(Self &self) {
  dropValues(self, 0, self.size());
  self.release();
}

void clone(Self &self, Site site) {
  self.duplicate(site);
  if (layoutValueOwns())
    for (Word position = 0; position < self.size(); ++position)
      layoutValueClone(self.value(position), site);
}

} // extern "C"
} // namespace memopt::runtime
