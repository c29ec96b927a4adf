//===- Opaque.h - Values that only the program can copy ---------*- C++ -*-===//
//
// An opaque value is the address of a block that holds the program's object, or
// null. So collections move it by `memcpy`, and the object itself never moves.
// The functions that a type names come as constants, which inlining folds.
//
// Only Support.cpp includes this file.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_OPAQUE_H
#define MEMOPT_RUNTIME_COLLECTIONS_OPAQUE_H

#include "Support.h"

namespace memopt::runtime {

using Relation = bool (*)(const void *a, const void *b);

// NOLINTBEGIN(misc-definitions-in-headers)
extern "C" {

/// Without `construct`, it copies the bytes.
COLL_INLINE void *collOpaqueNew(void *source, Word bytes,
                                void (*construct)(void *to, void *from),
                                Site site) {
  if (!source)
    return nullptr;
  void *object = collAllocate(bytes, site);
  if (construct)
    construct(object, source);
  else
    memcpy(object, source, bytes);
  return object;
}

COLL_INLINE void collOpaqueDrop(void *object, void (*destroy)(void *)) {
  if (object && destroy)
    destroy(object);
  collRelease(object);
}

COLL_INLINE Word collOpaqueDigest(const void *object,
                                  Word (*hash)(const void *)) {
  return object ? hash(object) : 0;
}

/// Null comes first.
COLL_INLINE bool collOpaqueLess(const void *a, const void *b, Relation less) {
  return b && (!a || less(a, b));
}

/// One of the functions may be null.
COLL_INLINE bool collOpaqueEqual(const void *a, const void *b, Relation equal,
                                 Relation less) {
  if (!a || !b)
    return a == b;
  return equal ? equal(a, b) : !less(a, b) && !less(b, a);
}

} // extern "C"
// NOLINTEND(misc-definitions-in-headers)

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_OPAQUE_H
