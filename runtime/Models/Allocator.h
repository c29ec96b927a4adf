//===- Allocator.h - Where lifted containers get memory ---------*- C++ -*-===//
//
// The lowering's `allocator` and `fault-handler` for a file of C++.
//
// A program may replace `operator new`, or replace or wrap some of the
// functions of `malloc`. So memory comes from `operator new`, unless that is
// sure to be just glibc's `malloc`, whose `realloc` grows a large block without
// a copy.
//
// A container is lifted only where nothing catches `std::bad_alloc`. These
// functions are `noexcept`, so a failure runs the new-handler and then
// `std::terminate`, as it does with the library.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_ALLOCATOR_H
#define MEMOPT_RUNTIME_MODELS_ALLOCATOR_H

#include "Heap.h"

namespace __memopt {

/// Otherwise each block starts with this. The runtime needs 16 bytes of
/// alignment, which a replaced `operator new` that adds a word does not give.
struct alignas(16) BlockHead {
  Size bytes;
  void *block;
};
constexpr Size kBlockExtra = sizeof(BlockHead) + alignof(BlockHead);

// NOLINTBEGIN(readability-identifier-naming): the symbols' names.
extern "C" {

[[gnu::visibility("hidden"), gnu::noinline, gnu::malloc]] inline void *
memopt_cxx_malloc(Size bytes) noexcept {
  if (isAllocatorStock()) {
    void *block = glibcMalloc(bytes);
    return block ? block : ::operator new(bytes);
  }
  auto *block = static_cast<char *>(::operator new(kBlockExtra + bytes));
  auto *head =
      reinterpret_cast<BlockHead *>(block + -Size(block) % alignof(BlockHead));
  *head = {bytes, block};
  return head + 1;
}

[[gnu::visibility("hidden"), gnu::noinline]] inline void
memopt_cxx_free([[clang::noescape]] void *block) noexcept {
  if (isAllocatorStock())
    return glibcFree(block);
  BlockHead *head = static_cast<BlockHead *>(block) - 1;
  __memopt::deleteBlock(head->block, kBlockExtra + head->bytes);
}

/// The runtime has checked the product.
[[gnu::visibility("hidden"), gnu::noinline, gnu::malloc]] inline void *
memopt_cxx_calloc(Size count, Size size) noexcept {
  if (void *block = isAllocatorStock() ? glibcCalloc(count, size) : nullptr)
    return block;
  return __builtin_memset(memopt_cxx_malloc(count * size), 0, count * size);
}

[[gnu::visibility("hidden"), gnu::noinline]] inline void *
memopt_cxx_realloc(void *block, Size bytes) noexcept {
  if (isAllocatorStock()) {
    for (;; __memopt::deleteBlock(::operator new(bytes), bytes))
      if (void *moved = glibcRealloc(block, bytes))
        return moved;
  }
  void *moved = memopt_cxx_malloc(bytes);
  if (block) {
    Size before = static_cast<BlockHead *>(block)[-1].bytes;
    __builtin_memcpy(moved, block, before < bytes ? before : bytes);
    memopt_cxx_free(block);
  }
  return moved;
}

/// Without checks, the only fault that is left is a size that overflows.
[[gnu::visibility("hidden"), gnu::noinline]] inline void
memopt_cxx_fault(const char *, const char *message) noexcept {
  std::__throw_length_error(message);
}
}
// NOLINTEND(readability-identifier-naming)

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_ALLOCATOR_H
