//===- Heap.h - Which allocator the program runs on -------------*- C++ -*-===//
//
// A program may replace or wrap any part of `malloc` and of `operator new`. Its
// own may take a lock that is held round a search, or fail on purpose. So where
// the library would not allocate, the models take memory only from glibc's own
// functions, and do without if those are not the program's allocator.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_HEAP_H
#define MEMOPT_RUNTIME_MODELS_HEAP_H

#include "Binding.h"

namespace __memopt {

// A weak reference adds nothing that the link must supply, and is null if the
// program has no such function. glibc's own functions have second names.
[[gnu::weakref("malloc")]] static void *anyMalloc(Size) noexcept;
[[gnu::weakref("calloc")]] static void *anyCalloc(Size, Size) noexcept;
[[gnu::weakref("realloc")]] static void *anyRealloc(void *, Size) noexcept;
[[gnu::weakref("free")]] static void anyFree(void *) noexcept;
[[gnu::weakref("__libc_malloc")]] static void *glibcMalloc(Size) noexcept;
[[gnu::weakref("__libc_calloc")]] static void *glibcCalloc(Size, Size) noexcept;
[[gnu::weakref("__libc_realloc")]] static void *glibcRealloc(void *,
                                                             Size) noexcept;
[[gnu::weakref("__libc_free")]] static void glibcFree(void *) noexcept;
[[gnu::weakref("_ZSt15get_new_handlerv")]] static void *
getNewHandler() noexcept;

[[gnu::always_inline]] inline bool isMallocStock() noexcept {
  return (Size(glibcMalloc) != 0) & (anyMalloc == glibcMalloc) &
         (anyFree == glibcFree);
}

/// The library's `operator new` has no second name. But in its shared object it
/// is the next function after one that no program replaces, and `operator
/// delete` is near.
[[gnu::always_inline]] inline bool isAllocatorStock() noexcept {
  constexpr Size kNext = 32, kNear = 64 << 10;
  void *(*allocate)(Size) = ::operator new;
  void (*release)(void *) = ::operator delete;
  Size anchor = Size(getNewHandler);
  return isMallocStock() & (anyRealloc == glibcRealloc) &
         (anyCalloc == glibcCalloc) & (Size(allocate) - anchor <= kNext) &
         (Size(release) - anchor + kNear < 2 * kNear);
}

/// Returns null if there is no memory, or if `malloc` is not glibc's. The block
/// goes back to `glibcFree`.
[[gnu::always_inline]] inline void *tryMalloc(Size bytes) noexcept {
  return isMallocStock() ? glibcMalloc(bytes) : nullptr;
}

/// This is glibc's `__libc_single_threaded`, under a name that cannot clash.
[[gnu::visibility("default"), gnu::weak]] extern const char
    isSingleThreaded __asm__("__libc_single_threaded");

/// Whether the process is sure to have one thread.
[[gnu::always_inline]] inline bool isAlone() noexcept {
  return &isSingleThreaded && isSingleThreaded;
}

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_HEAP_H
