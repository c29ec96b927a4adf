//===- Shadow.h - Which allocation holds each address -----------*- C++ -*-===//
//
// Idea: every record lives in shadow memory, at a place that its own address
// gives. So nothing is allocated or locked, a signal may come at any time, and
// what `longjmp` or an exception leaves behind takes no room: the next user of
// the address overwrites it.
//
// Invariant: no two live allocations share a cell, since all are aligned to
// one. Where records overlap, the younger is right.
//
// The program may define `mmap`, `syscall` or `memset` itself. That code is
// instrumented, and would call the checker again. So the checker makes system
// calls itself, and calls libc by reserved names.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_CHECK_SHADOW_H
#define MEMOPT_RUNTIME_CHECK_SHADOW_H

#include "../SystemCall.h"
#include "memopt/RuntimeLibrary/CheckTables.h"

#include <cerrno>
#include <cstdlib>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace memopt::check {

#ifdef MEMOPT_HAS_SYSTEM_CALLS
using memopt::callSystem;
#else
/// On other processors, `syscall` is the one name that must be libc's.
template <typename... Arguments>
static long callSystem(long number, Arguments... arguments) {
  int saved = errno;
  long result = syscall(number, (long)arguments...);
  result = result == -1 ? -errno : result;
  errno = saved;
  return result;
}
#endif

[[gnu::format(printf, 3, 4)]] int
printTo(int file, int checks, const char *format, ...) asm("__dprintf_chk");

constexpr uintptr_t kPageBytes = 512, kChunkBytes = 1 << 22;

/// One run of an instrumented function.
struct Frame {
  /// Zero once it has returned.
  uint64_t birth;
  Frame *parent;
  /// The call that it has made last, and when.
  Ref<Op> call;
  uint64_t callTime;
  uint32_t context;
  void *returnAddress;
  uintptr_t lowestSlot;
  /// Accesses that the calls below it are known to allow, to allocations no
  /// older than `birth`.
  struct {
    uint64_t key : 24, birth : 40;
  } allowed[16];
};

/// One allocation. Its other cells only have `start`.
struct Block {
  uintptr_t start;
  /// Zero once it is freed.
  uint64_t size;
  uint64_t birth;
  /// For a stack slot.
  Frame *frame;
  Ref<Object> object;
  int thread;
};

struct Chunk {
  Block cells[kChunkBytes / kCellBytes];
  /// The start of a block that covers the whole page.
  uintptr_t pages[kChunkBytes / kPageBytes];
  Frame frames[kChunkBytes / kAnchorBytes];
};

constexpr uintptr_t kFanOut = 1 << 13;
struct Directory {
  Chunk *chunks[kFanOut];
};
static Directory *directories[kFanOut];

[[gnu::noinline]] static void *mapZeros(size_t size) {
  constexpr long kLastError = 4095;
  long result = callSystem(SYS_mmap, 0, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (result < 0 && result >= -kLastError) {
    printTo(STDERR_FILENO, 0, "mem-instrument: error: out of address space\n");
    abort();
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel returns a number.
  return reinterpret_cast<void *>(result);
}

template <typename T>
static T *follow(T *&link, bool create) {
  T *found = __atomic_load_n(&link, __ATOMIC_ACQUIRE);
  if (found || !create)
    return found;
  auto *made = static_cast<T *>(mapZeros(sizeof(T)));
  if (__atomic_compare_exchange_n(&link, &found, made, /*weak=*/false,
                                  __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return made;
  callSystem(SYS_munmap, made, sizeof(T));
  return found;
}

static Chunk *getChunk(uintptr_t address, bool create) {
  uintptr_t index = address / kChunkBytes;
  Directory *directory = follow(directories[index / kFanOut % kFanOut], create);
  return directory ? follow(directory->chunks[index % kFanOut], create)
                   : nullptr;
}

static Block &getCell(uintptr_t address) {
  return getChunk(address, true)->cells[address % kChunkBytes / kCellBytes];
}

static Frame &getFrame(uintptr_t anchor) {
  return getChunk(anchor, true)->frames[anchor % kChunkBytes / kAnchorBytes];
}

static bool isRunning(const Frame *frame, uint64_t since) {
  return frame && frame->birth && frame->birth <= since;
}

static void addBlock(Block block) {
  // Another thread may come by a stale link, and must not see a mixture.
  Block &first = getCell(block.start);
  uint64_t size = block.size;
  first.size = block.size = 0;
  __atomic_thread_fence(__ATOMIC_RELEASE);
  first = block;
  __atomic_store_n(&first.size, size, __ATOMIC_RELEASE);

  uintptr_t end = block.start + size;
  for (uintptr_t at = (block.start | (kCellBytes - 1)) + 1; at < end;) {
    if (at % kPageBytes || end - at < kPageBytes) {
      Block &cell = getCell(at);
      cell.size = 0;
      __atomic_store_n(&cell.start, block.start, __ATOMIC_RELEASE);
      at += kCellBytes;
      continue;
    }
    getChunk(at, true)->pages[at % kChunkBytes / kPageBytes] = block.start;
    at += kPageBytes;
  }
}

static Block *getIfHolds(uintptr_t start, uintptr_t address) {
  if (!start)
    return nullptr;
  Block &block = getCell(start);
  bool holds = block.start == start && address - start < block.size &&
               (!block.frame || isRunning(block.frame, block.birth));
  return holds ? &block : nullptr;
}

/// Null for memory that this module has not allocated.
static Block *findBlock(uintptr_t address) {
  Chunk *chunk = getChunk(address, false);
  if (!chunk)
    return nullptr;
  uintptr_t within = address % kChunkBytes;
  Block *small = getIfHolds(chunk->cells[within / kCellBytes].start, address);
  Block *large = getIfHolds(chunk->pages[within / kPageBytes], address);
  return !large || (small && small->birth > large->birth) ? small : large;
}

/// A program may run on a stack within one of its objects, and the slots there
/// overwrite that object's links. If a free `address` lies in such an object,
/// this links it again, with the free cells before it, and returns true.
static bool relink(uintptr_t address) {
  uintptr_t last = address & -kCellBytes;
  for (uintptr_t at = last; getChunk(at, false); at -= kCellBytes) {
    Block *before = findBlock(at);
    if (before && getIfHolds(before->start, address)) {
      for (uintptr_t cell = last; cell > at; cell -= kCellBytes)
        if (!findBlock(cell))
          getCell(cell) = {before->start, 0, 0, nullptr, {}, 0};
      return findBlock(address);
    }
    if (before && !before->frame)
      break;
  }
  return false;
}

} // namespace memopt::check

#endif // MEMOPT_RUNTIME_CHECK_SHADOW_H
