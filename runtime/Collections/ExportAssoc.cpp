//===- ExportAssoc.cpp - What generated code calls on an assoc ------------===//
//
// The caller has checked every cursor, and has put keys in their stored form.
//
//===----------------------------------------------------------------------===//

// The build names the implementation. This one is for editors and linters.
#ifndef COLL_CLASS
#include "HashTable.h"
#define COLL_CLASS HashTable
#define COLL_WORDS 5
#endif

#include "BitCursors.h"
#include "Export.h"

#include <type_traits>

namespace memopt::runtime {

template <typename Visit>
COLL_INLINE static inline void forEach(const Self &self, Visit visit) {
  Word ahead = 0;
  for (Cursor cursor = kNone; (cursor = self.scan(cursor, ahead)) != kNone;)
    visit(cursor);
}

/// Returns the address of a key. A table that stores none needs `scratch`.
template <typename Table>
COLL_INLINE static inline void *locateKey(const Table &table, Cursor cursor,
                                          void *scratch) {
  if constexpr (requires { table.keyAt(cursor); })
    return table.keyAt(cursor);
  table.key(cursor, scratch);
  return scratch;
}

COLL_INLINE static inline void dropEntry(Self &self, Cursor cursor,
                                         Pending *pending) {
  if (layoutKeyOwns())
    layoutKeyDrop(locateKey(self, cursor, nullptr));
  if (layoutValueOwns())
    layoutValueDrop(self.value(cursor), pending);
}

COLL_INLINE static inline void dropEntries(Self &self, Pending *pending) {
  if (layoutKeyOwns() || layoutValueOwns())
    forEach(self, [&](Cursor cursor) { dropEntry(self, cursor, pending); });
}

COLL_INLINE static inline void copyValue(void *to, const void *from,
                                         Site site) {
  memcpy(to, from, layoutValueSize());
  if (layoutValueOwns())
    layoutValueClone(to, site, nullptr);
}

/// Adds an absent key, with its value unset. The key is copied first, since a
/// tree may keep its bytes in more than one place.
template <typename Add>
COLL_INLINE static inline Cursor addCopy(const void *key, void *scratch,
                                         Site site, Add add) {
  if (!layoutKeyOwns())
    return add(key);
  layoutKeyClone(memmove(scratch, key, layoutKeySize()), site);
  return add(scratch);
}

template <typename Table>
constexpr bool kIsOrdered =
    requires(Table table) { table.lowerBound(nullptr); };
template <typename Table>
constexpr bool kHasWords =
    requires(Table table) { table.filterWords(table, true); };

/// To walk two trees side by side pays unless one is much the smaller.
COLL_INLINE static inline bool areAlike(const Self &a, const Self &b) {
  return a.size() / 16 <= b.size() && b.size() / 16 <= a.size();
}

/// Returns false if it has no faster way than one key at a time.
template <typename Table>
COLL_INLINE static inline bool uniteAtOnce(Table &self, const Table &source,
                                           void *scratch, Site site) {
  if constexpr (kHasWords<Table>) {
    if (!layoutValueSize())
      self.uniteWords(source, site);
    return !layoutValueSize();
  } else if constexpr (kIsOrdered<Table>) {
    if (!areAlike(self, source))
      return false;
    Table both = Table();
    Cursor ours = self.next(kNone), last = kNone;
    auto append = [&](const void *key) { return both.append(last, key, site); };
    auto keepOurs = [&] {
      last = append(self.keyAt(ours));
      memcpy(both.value(last), self.value(ours), layoutValueSize());
      ours = self.next(ours);
    };
    forEach(source, [&](Cursor theirs) {
      const void *key = source.keyAt(theirs);
      while (ours != kNone && layoutKeyLess(self.keyAt(ours), key))
        keepOurs();
      if (ours == kNone || layoutKeyLess(key, self.keyAt(ours))) {
        last = addCopy(key, scratch, site, append);
      } else {
        keepOurs();
        if (layoutValueOwns())
          layoutValueDrop(both.value(last), nullptr);
      }
      copyValue(both.value(last), source.value(theirs), site);
    });
    while (ours != kNone)
      keepOurs();
    self.release();
    self = both;
    return true;
  }
  return false;
}

template <typename Table>
COLL_INLINE static inline void filterTable(Table &self, const Table &other,
                                           bool keepsCommon, void *scratch) {
  if constexpr (kHasWords<Table>)
    if (!layoutValueOwns())
      return self.filterWords(other, keepsCommon);
  auto remove = [&](Cursor cursor) {
    dropEntry(self, cursor, nullptr);
    self.erase(cursor);
  };
  bool merges = kIsOrdered<Table> && areAlike(self, other);
  if (!merges && !keepsCommon && other.size() < self.size())
    return forEach(other, [&](Cursor theirs) {
      Cursor ours = self.find(locateKey(other, theirs, scratch));
      if (ours != kNone)
        remove(ours);
    });
  Cursor theirs = other.next(kNone);
  auto isCommon = [&](const void *key) {
    if constexpr (kIsOrdered<Table>) {
      while (merges && theirs != kNone &&
             layoutKeyLess(other.keyAt(theirs), key))
        theirs = other.next(theirs);
      if (merges)
        return theirs != kNone && !layoutKeyLess(key, other.keyAt(theirs));
    }
    return other.find(key) != kNone;
  };
  for (Cursor ours = self.next(kNone), next = kNone; ours != kNone;
       ours = next) {
    next = self.next(ours);
    if (isCommon(locateKey(self, ours, scratch)) != keepsCommon)
      remove(ours);
  }
}

template <typename Table>
COLL_INLINE static inline Cursor lowerBoundIfAble(const Table &table,
                                                  const void *key) {
  if constexpr (kIsOrdered<Table>)
    return table.lowerBound(key);
  return kNone;
}

template <typename Table>
COLL_INLINE static inline Cursor claimIn(Table &table, void *key, Cursor found,
                                         Site site) {
  if (found != kNone)
    return found;
  auto own = [&] {
    if (layoutKeyOwns())
      layoutKeyClone(key, site);
  };
  bool isNew = true;
  if constexpr (kIsOrdered<Table>) {
    found = table.findOrAdd(key, isNew, site, own);
  } else {
    own();
    found = table.add(key, site);
  }
  if (isNew)
    memset(table.value(found), 0, layoutValueSize());
  return found;
}

template <typename Table>
COLL_INLINE static inline void relinkIfAble(Table &table) {
  if constexpr (requires { table.relink(); })
    table.relink();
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

/// `scratch` has room for a key.
COLL_INLINE void *keyAddress(const Self &self, Cursor cursor, void *scratch) {
  return locateKey(self, cursor, scratch);
}

COLL_INLINE Cursor lowerBound(const Self &self, const void *key) {
  return lowerBoundIfAble(self, key);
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
/// added, with a zero value. That overwrites `key`. A tree also takes
/// `kNone` for a key that has not been looked up.
COLL_INLINE Cursor claim(Self &self, void *key, Cursor found, Site site) {
  return claimIn(self, key, found, site);
}

/// Does nothing with `kNone`.
COLL_INLINE void erase(Self &self, Cursor cursor) {
  if (cursor == kNone)
    return;
  dropEntry(self, cursor, nullptr);
  self.erase(cursor);
}

/// The keys own no memory.
void keys(const Self &self, char *out) {
  forEach(self, [&](Cursor cursor) {
    self.key(cursor, out);
    out += layoutKeySize();
  });
}

/// `source` is not `self`, nor inside it. `scratch` has room for a key.
void merge(Self &self, const Self &source, void *scratch, Site site) {
  if (uniteAtOnce(self, source, scratch, site))
    return;
  forEach(source, [&](Cursor theirs) {
    const void *key = locateKey(source, theirs, scratch);
    Cursor ours = self.find(key);
    if (ours == kNone)
      ours = addCopy(key, scratch, site,
                     [&](const void *copy) { return self.add(copy, site); });
    else if (layoutValueOwns())
      layoutValueDrop(self.value(ours), nullptr);
    copyValue(self.value(ours), source.value(theirs), site);
  });
}

/// Keeps the keys that `other` has too, or else those that it lacks.
void filter(Self &self, const Self &other, bool keepsCommon, void *scratch) {
  filterTable(self, other, keepsCommon, scratch);
}

bool equal(const Self &a, const Self &b, Pending *pending) {
  if (a.size() != b.size())
    return false;
  Word ahead = 0, scratch = 0;
  for (Cursor ours = kNone; (ours = a.scan(ours, ahead)) != kNone;) {
    Cursor theirs = b.find(locateKey(a, ours, &scratch));
    if (theirs == kNone ||
        !layoutValueEqual(a.value(ours), b.value(theirs), pending))
      return false;
  }
  return true;
}

COLL_INLINE void reserve(Self &self, Word count, Site site) {
  reserveIfAble(self, count, site);
}

COLL_INLINE void clear(Self &self) {
  dropEntries(self, nullptr);
  self.reset();
}

void drop(Self &self, Pending *pending) {
  dropEntries(self, pending);
  self.release();
}

/// The copy has the same order and the same cursors.
void clone(Self &self, Site site, Pending *pending) {
  if (self.size() == 0) {
    self = Self();
    return;
  }
  self.duplicate(site);
  if (layoutKeyOwns() || layoutValueOwns())
    forEach(self, [&](Cursor cursor) {
      if (layoutKeyOwns())
        layoutKeyClone(locateKey(self, cursor, nullptr), site);
      layoutValueClone(self.value(cursor), site, pending);
    });
  if (layoutKeyOwns())
    relinkIfAble(self);
}

} // extern "C"
} // namespace memopt::runtime
