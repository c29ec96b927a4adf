//===- Allocator.h - Where lifted containers get memory ---------*- C++ -*-===//
//
// The lowering's `allocator` and `fault-handler` for a file of C++.
//
// A program may replace `operator new`, or replace or wrap `malloc` and `free`
// and leave `realloc` alone. So memory comes from `operator new`, unless that
// is sure to be just glibc's `malloc`, whose `realloc` grows a large block
// without a copy.
//
// A container is lifted only where nothing catches `std::bad_alloc`. These
// functions are `noexcept`, so a failure runs the new-handler and then
// `std::terminate`, as it does with the library.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_ALLOCATOR_H
#define MEMOPT_RUNTIME_MODELS_ALLOCATOR_H

#include "Binding.h"

namespace __memopt {

// These names cannot clash with the program's. The weak ones may be null.
[[gnu::visibility("default")]] void *libcMalloc(Size) noexcept
    __asm__("malloc");
[[gnu::visibility("default")]] void libcFree(void *) noexcept __asm__("free");
[[gnu::visibility("default"), gnu::weak]] void *glibcMalloc(Size) noexcept
    __asm__("__libc_malloc");
[[gnu::visibility("default"), gnu::weak]] void glibcFree(void *) noexcept
    __asm__("__libc_free");
[[gnu::visibility("default")]] void *getNewHandler() noexcept
    __asm__("_ZSt15get_new_handlerv");

/// glibc's own functions have second names. The library's `operator new` has
/// none, but it lies right after a function that no program replaces.
[[gnu::always_inline]] inline bool isAllocatorStock() noexcept {
  void *(*allocate)(Size) = ::operator new;
  return (libcMalloc == glibcMalloc) & (libcFree == glibcFree) &
         (Size(allocate) - Size(getNewHandler) < 4096);
}

/// Otherwise each block starts with its size, and keeps its alignment.
struct alignas(16) BlockHead {
  Size bytes;
};

// NOLINTBEGIN(readability-identifier-naming): the symbols' names.
extern "C" {

[[gnu::visibility("hidden"), gnu::noinline, gnu::malloc]] inline void *
memopt_cxx_malloc(Size bytes) noexcept {
  if (isAllocatorStock()) {
    void *block = __builtin_malloc(bytes);
    return block ? block : ::operator new(bytes);
  }
  auto *head =
      static_cast<BlockHead *>(::operator new(sizeof(BlockHead) + bytes));
  head->bytes = bytes;
  return head + 1;
}

[[gnu::visibility("hidden"), gnu::noinline]] inline void
memopt_cxx_free([[clang::noescape]] void *block) noexcept {
  if (isAllocatorStock())
    return __builtin_free(block);
  BlockHead *head = static_cast<BlockHead *>(block) - 1;
  __memopt::deleteBlock(head, sizeof *head + head->bytes);
}

/// The runtime has checked the product.
[[gnu::visibility("hidden"), gnu::noinline, gnu::malloc]] inline void *
memopt_cxx_calloc(Size count, Size size) noexcept {
  if (void *block =
          isAllocatorStock() ? __builtin_calloc(count, size) : nullptr)
    return block;
  return __builtin_memset(memopt_cxx_malloc(count * size), 0, count * size);
}

[[gnu::visibility("hidden"), gnu::noinline]] inline void *
memopt_cxx_realloc(void *block, Size bytes) noexcept {
  if (isAllocatorStock()) {
    for (;; __memopt::deleteBlock(::operator new(bytes), bytes))
      if (void *moved = __builtin_realloc(block, bytes))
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
