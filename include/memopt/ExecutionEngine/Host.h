//===- Host.h - Run compiled code, and outlive its faults -------*- C++ -*-===//

#ifndef MEMOPT_EXECUTIONENGINE_HOST_H
#define MEMOPT_EXECUTIONENGINE_HOST_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace memopt::jit {

/// Why a call did not return.
struct Fault {
  enum Kind {
    BadPosition,
    AbsentKey,
    DivisionByZero,
    StackOverflow,
    OutOfMemory,
    /// `SIGINT` came, and the program's own handler has seen it.
    Interrupt,
    Other
  };
  Kind kind;
  std::string message;
  /// "file:line:column", if that is known.
  std::string location;
};

/// The blocks that `memref.alloc` has made in one call, and that are not freed.
class Buffers {
public:
  Buffers() = default;
  Buffers(Buffers &&) noexcept = default;
  Buffers &operator=(Buffers &&other) noexcept {
    blocks.swap(other.blocks);
    std::swap(areKept, other.areKept);
    return *this;
  }
  /// Frees them, unless the code may have kept their addresses.
  ~Buffers();

  void add(void *block) { blocks.insert(block); }
  /// Returns whether `block` was one of them. The caller then owns it.
  bool release(void *block) { return blocks.erase(block); }

  bool areKept = false;

private:
  llvm::DenseSet<void *> blocks;
};

struct Outcome {
  struct Free {
    void operator()(char *bytes) const { std::free(bytes); }
  };
  std::optional<Fault> fault;
  /// The results, as Signature.h lays them out.
  std::unique_ptr<char, Free> results;
  Buffers buffers;
};

/// The functions of the host that generated code calls.
inline constexpr llvm::StringLiteral
    /// The prefix of `malloc`, `calloc`, `realloc` and `free` for collections.
    kAllocatorPrefix = "memopt.jit.",
    /// `void(const char *location, const char *message)`, which does not
    /// return.
    kFaultSymbol = "memopt.jit.fault",
    /// `char *(uint64_t size)` adds that many bytes to the results.
    kOutputSymbol = "memopt.jit.output",
    /// `malloc` and `free` for memrefs, under the names that upstream's
    /// `use-generic-functions` gives them.
    kAllocateBufferSymbol = "_mlir_memref_to_llvm_alloc",
    kFreeBufferSymbol = "_mlir_memref_to_llvm_free",
    /// `void()` is a fault if the stack is nearly full.
    kCheckStackSymbol = "memopt.jit.check_stack";

/// Returns the address of one of those, or of our stand-in for a function that
/// would end the process or outlive the code. Returns null for any other name.
void *findHostSymbol(llvm::StringRef name);

/// Returns the address of a word `w` that spares most calls of
/// `kCheckStackSymbol`: there is room if `(frame - w) >> 16 < (w & 0xffff)`.
const void *getStackWindow();

/// Makes a signal that compiled code raises a fault. Any other goes on to the
/// earlier handler. Call this while no thread is in `runRecovering`, which
/// would undo it.
void handleSignals();

/// The header of a block of a collection, by which it is in a ring.
struct alignas(16) Link {
  Link *previous = this, *next = this;
};

/// What one compiled module keeps from call to call. Its address serves as the
/// module's `__dso_handle`.
class Host {
public:
  Host() = default;
  Host(const Host &) = delete;
  /// Runs what the code has passed to `atexit`, so that must still be mapped.
  ~Host();

  /// Says that storage may be reachable after the call that allocated it.
  void keepStorage() { keepsStorage = true; }
  /// Says the same of the blocks of `memref.alloc`.
  void keepBuffers() { keepsBuffers = true; }

  /// Says where machine code lies. An interrupt can stop a call only there.
  void addCode(uintptr_t start, uintptr_t end) {
    code.emplace_back(start, end);
  }
  bool isCode(uintptr_t address) const;

  /// Runs `job`. Any number of threads may do so at once. Unless storage is
  /// kept, all that collections have allocated in it is freed afterwards.
  Outcome run(llvm::function_ref<void()> job);

  void atExit(void (*function)(void *), void *argument);

private:
  friend class Ring;

  std::mutex mutex;
  bool keepsStorage = false, keepsBuffers = false;
  Link storage;
  std::vector<std::pair<uintptr_t, uintptr_t>> code;
  std::vector<std::pair<void (*)(void *), void *>> exitHandlers;
};

} // namespace memopt::jit

#endif // MEMOPT_EXECUTIONENGINE_HOST_H
