//===- Support.cpp - Faults and allocation --------------------------------===//

#include "Support.h"

#include <cstdio>
#include <cstdlib>

namespace memopt::runtime {

static const char *describe(Fault fault) {
  switch (fault) {
  case Fault::BadPosition:
    return "position is out of range";
  case Fault::AbsentKey:
    return "key is absent";
  case Fault::BadCursor:
    return "cursor names no element";
  case Fault::NullRef:
    return "ref is null";
  case Fault::SizeOverflow:
    return "size overflows";
  case Fault::OutOfMemory:
    return "out of memory";
  }
  __builtin_unreachable();
}

COLL_INLINE static inline void *orFault(void *block, Site site) {
  if (!block)
    collFault(Fault::OutOfMemory, site);
  return block;
}

/// A request for no bytes may give null, which would look like a failure.
COLL_INLINE static inline Word atLeastOne(Word bytes) {
  return bytes ? bytes : 1;
}

extern "C" {

// The lowering binds these to libc and `collReport`, or to the host's own.
void *hostMalloc(Word bytes);
void *hostCalloc(Word count, Word size);
void *hostRealloc(void *block, Word bytes);
void hostFree(void *block);
void hostFault(const char *location, const char *message);

void collReport(const char *location, const char *message) {
  fflush(nullptr);
  dprintf(2, "%s: error: %s\n", location, message);
  abort();
}

COLL_OUTLINE void collFault(Fault fault, Site site) {
  hostFault(site, describe(fault));
  __builtin_trap();
}

COLL_INLINE void collCheck(bool holds, Fault fault, Site site) {
  if (!holds) [[unlikely]]
    collFault(fault, site);
}

COLL_INLINE void *collAllocate(Word bytes, Site site) {
  return orFault(hostMalloc(atLeastOne(bytes)), site);
}

COLL_INLINE void *collAllocateZeros(Word bytes, Site site) {
  return orFault(hostCalloc(1, atLeastOne(bytes)), site);
}

COLL_INLINE void *collReallocate(void *block, Word bytes, Site site) {
  return orFault(hostRealloc(block, atLeastOne(bytes)), site);
}

COLL_INLINE void collRelease(void *block) {
  if (block)
    hostFree(block);
}

/// Adds one more word of a key to those before it.
COLL_INLINE Word collCombine(Word before, Word word) {
  return mix(mix(before ^ 0x243f6a8885a308d3)) + word;
}

} // extern "C"
} // namespace memopt::runtime
