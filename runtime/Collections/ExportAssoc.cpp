//===- ExportAssoc.cpp - What generated code calls on an assoc ------------===//
//
// The caller has checked every cursor, and has made float keys canonical.
//
//===----------------------------------------------------------------------===//

// The build names the implementation. This one is for editors and linters.
#ifndef COLL_CLASS
#include "HashTable.h"
#define COLL_CLASS HashTable
#define COLL_WORDS 5
#endif

#include "Export.h"

#include <type_traits>

namespace memopt::runtime {

template <typename Visit>
COLL_INLINE static inline void forEach(const Self &self, Visit visit) {
  Word ahead = 0;
  for (Cursor cursor = kNone; (cursor = self.scan(cursor, ahead)) != kNone;)
    visit(cursor);
}

COLL_INLINE static inline void dropValues(Self &self) {
  if (layoutValueOwns())
    forEach(self, [&](Cursor cursor) { layoutValueDrop(self.value(cursor)); });
}

template <typename Table>
COLL_INLINE static inline void reserveIfAble(Table &table, Word count,
                                             Site site) {
  if constexpr (requires { table.reserve(count, site); })
    table.reserve(count, site);
}

extern "C" {

COLL_INLINE Word size(const Self &self) { return self.size(); }

COLL_INLINE Cursor find(const Self &self, const void *key) {
  return self.find(key);
}

/// Takes any number as a cursor.
COLL_INLINE bool holds(const Self &self, Cursor cursor) {
  return self.holds(cursor);
}

COLL_INLINE void *value(const Self &self, Cursor cursor) {
  return self.value(cursor);
}

COLL_INLINE void key(const Self &self, Cursor cursor, void *out) {
  self.key(cursor, out);
}

COLL_INLINE Cursor next(const Self &self, Cursor cursor) {
  return self.next(cursor);
}

COLL_INLINE Cursor previous(const Self &self, Cursor cursor) {
  return self.previous(cursor);
}

/// The blocks of nested collections lie anywhere, so a fold would wait for
/// each. This asks for those of all the elements that have just come into
/// sight.
COLL_INLINE Cursor scan(const Self &self, Cursor cursor, Word &ahead) {
  bool looksAhead = !ahead;
  Cursor found = self.scan(cursor, ahead);
  if (std::is_base_of_v<BitCursors<Self>, Self> && layoutValueOwns() &&
      looksAhead) {
    for (Word bits = ahead; bits; bits &= bits - 1) {
      const void *block = nullptr;
      memcpy(static_cast<void *>(&block),
             self.value((found & ~63) | lowestBit(bits)), sizeof block);
      __builtin_prefetch(block);
    }
  }
  return found;
}

/// Returns the cursor of `key`, for which `find` gave `found`. An absent key is
/// added, with a zero value.
COLL_INLINE Cursor claim(Self &self, const void *key, Cursor found, Site site) {
  if (found != kNone)
    return found;
  Cursor cursor = self.add(key, site);
  memset(self.value(cursor), 0, layoutValueSize());
  return cursor;
}

/// Does nothing with `kNone`.
COLL_INLINE void erase(Self &self, Cursor cursor) {
  if (cursor == kNone)
    return;
  if (layoutValueOwns())
    layoutValueDrop(self.value(cursor));
  self.erase(cursor);
}

void keys(const Self &self, char *out) {
  forEach(self, [&](Cursor cursor) {
    self.key(cursor, out);
    out += layoutKeySize();
  });
}

/// `source` is not `self`, nor inside it. `scratch` has room for a key.
void merge(Self &self, const Self &source, void *scratch, Site site) {
  forEach(source, [&](Cursor cursor) {
    source.key(cursor, scratch);
    void *target = self.value(claim(self, scratch, self.find(scratch), site));
    if (layoutValueOwns())
      layoutValueDrop(target);
    memcpy(target, source.value(cursor), layoutValueSize());
    if (layoutValueOwns())
      layoutValueClone(target, site);
  });
}

COLL_INLINE void reserve(Self &self, Word count, Site site) {
  reserveIfAble(self, count, site);
}

COLL_INLINE void clear(Self &self) {
  dropValues(self);
  self.reset();
}

void drop(Self &self) {
  dropValues(self);
  self.release();
}

/// The copy has the same order and the same cursors.
void clone(Self &self, Site site) {
  if (self.size() == 0) {
    self = Self();
    return;
  }
  self.duplicate(site);
  if (layoutValueOwns())
    forEach(self,
            [&](Cursor cursor) { layoutValueClone(self.value(cursor), site); });
}

} // extern "C"
} // namespace memopt::runtime
