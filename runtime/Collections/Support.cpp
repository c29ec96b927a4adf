//===- Support.cpp - Faults and allocation --------------------------------===//
//
// This may call only functions whose names ISO C reserves, and each of them
// must be in `kLibraryNames` in memopt/RuntimeLibrary/Bitcode.h.
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "BitCursors.h"
#include "Nesting.h"
#include "Opaque.h"
#include "PackedKey.h"

#ifndef COLL_PORTABLE
#include "../SystemCall.h"
#endif

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#ifdef MEMOPT_HAS_SYSTEM_CALLS
#include <sys/mman.h>
#endif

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

/// A request for no bytes may give null, which would look like a failure.
COLL_INLINE static inline Word atLeastOne(Word bytes) {
  return bytes ? bytes : 1;
}

/// Writes to standard error. ISO C does not reserve `stderr` as a symbol.
COLL_OUTLINE static void writeError(const char *text) {
#ifdef MEMOPT_HAS_SYSTEM_CALLS
  for (long left = long(strlen(text)); left > 0;) {
    long written = callSystem(SYS_write, 2, text, left);
    if (written == -EINTR)
      continue;
    if (written <= 0)
      return;
    text += written;
    left -= written;
  }
#else
  fputs(text, stderr);
#endif
}

extern "C" {

// The lowering binds these to libc, `collReport` and `collAdvise`, or else to
// the host's own functions and `collLeave`.
void *hostMalloc(Word bytes);
void *hostCalloc(Word count, Word size);
void *hostRealloc(void *block, Word bytes);
void hostFree(void *block);
void hostFault(const char *location, const char *message);
void hostPrepare(void *block, Word bytes);

/// Asks for huge pages, without which a random access to a large block misses
/// the TLB as well as the cache. It is only advice, and may fail.
COLL_OUTLINE void collAdvise([[maybe_unused]] void *block,
                             [[maybe_unused]] Word bytes) {
#ifdef MEMOPT_HAS_SYSTEM_CALLS
  // The range takes in malloc's padding: `realloc` cannot remap a block whose
  // pages differ in their advice.
  constexpr Word kPage = 4096, kPadding = 16;
  Word offset = reinterpret_cast<uintptr_t>(block) % kPage;
  callSystem(SYS_madvise, static_cast<char *>(block) - offset,
             offset + bytes + kPadding, MADV_HUGEPAGE);
#endif
}

COLL_INLINE void collLeave(void *, Word) {}

/// The first `skipped` bytes of a large block stay on small pages.
COLL_INLINE static inline void *finish(void *block, Word bytes, Site site,
                                       Word skipped = 0) {
  constexpr Word kLarge = 4 << 20;
  if (!block)
    collFault(Fault::OutOfMemory, site);
  if (bytes >= kLarge) [[unlikely]]
    hostPrepare(static_cast<char *>(block) + skipped, bytes - skipped);
  return block;
}

void collReport(const char *location, const char *message) {
  fflush(nullptr);
  for (const char *text : {location, ": error: ", message, "\n"})
    writeError(text);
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
  return finish(hostMalloc(atLeastOne(bytes)), bytes, site);
}

COLL_INLINE void *collAllocateZeros(Word bytes, Site site) {
  return finish(hostCalloc(1, atLeastOne(bytes)), bytes, site);
}

COLL_INLINE void *collReallocate(void *block, Word bytes, Site site) {
  return finish(hostRealloc(block, atLeastOne(bytes)), bytes, site);
}

/// A few elements must not make a whole huge page resident.
COLL_INLINE void *collReserve(void *block, Word bytes, Site site) {
  constexpr Word kHugePage = 2 << 20;
  return finish(hostRealloc(block, atLeastOne(bytes)), bytes, site, kHugePage);
}

COLL_INLINE void collRelease(void *block) {
  if (block)
    hostFree(block);
}

COLL_INLINE Word collCombine(Word before, Word word) {
  return combine(before, word);
}

COLL_OUTLINE void collSummaryAdd(Word *bits, Word count, Word index) {
  Summary{bits, count}.add(index);
}

COLL_OUTLINE void collSummaryRemove(Word *bits, Word count, Word index) {
  Summary{bits, count}.remove(index);
}

COLL_OUTLINE Word collSummaryNext(Word *bits, Word count, Word index) {
  return Summary{bits, count}.next(index);
}

COLL_OUTLINE Word collSummaryEnd(Word *bits, Word count, Word end) {
  return Summary{bits, count}.endBefore(end);
}

} // extern "C"
} // namespace memopt::runtime
