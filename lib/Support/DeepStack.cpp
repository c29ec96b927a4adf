//===- DeepStack.cpp - Room for recursion ---------------------------------===//
//
// A new thread would be simpler than a switch of stacks. But the caller may
// hold locks and thread-local state, and a compiler that has loaded us would
// pay for a second heap and for a locking malloc until it ends.
//
//===----------------------------------------------------------------------===//

#include "memopt/Support/DeepStack.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Compiler.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

#if LLVM_ADDRESS_SANITIZER_BUILD
#include <sanitizer/common_interface_defs.h>
#endif

/// Only the pages that are touched take memory.
static constexpr size_t kStackSize = size_t(256) << 20;
static constexpr size_t kGuardSize = size_t(1) << 20;

namespace {
struct Call {
  llvm::function_ref<void()> job;
  char *stack;
  bool hasStarted = false;
  ucontext_t caller;
};
} // namespace

static thread_local Call *current = nullptr;

static void enter() {
#if LLVM_ADDRESS_SANITIZER_BUILD
  const void *callerStack = nullptr;
  size_t callerSize = 0;
  __sanitizer_finish_switch_fiber(nullptr, &callerStack, &callerSize);
  current->job();
  __sanitizer_start_switch_fiber(nullptr, callerStack, callerSize);
#else
  current->job();
#endif
}

/// Does what `swapcontext` would, of which AddressSanitizer always warns.
static void switchStacks() {
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = current->stack, .ss_size = kStackSize};
  callee.uc_link = &current->caller;
  makecontext(&callee, enter, 0);
#if LLVM_ADDRESS_SANITIZER_BUILD
  void *saved = nullptr;
  __sanitizer_start_switch_fiber(&saved, current->stack, kStackSize);
#endif
  getcontext(&current->caller);
  if (!std::exchange(current->hasStarted, true))
    setcontext(&callee);
#if LLVM_ADDRESS_SANITIZER_BUILD
  __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);
#endif
}

void memopt::detail::runOnDeepStack(llvm::function_ref<void()> job) {
  void *memory =
      current ? MAP_FAILED
              : mmap(nullptr, kGuardSize + kStackSize, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK,
                     -1, 0);
  if (memory == MAP_FAILED)
    return job();
  mprotect(memory, kGuardSize, PROT_NONE);
  Call call{job, static_cast<char *>(memory) + kGuardSize};
  current = &call;
  switchStacks();
  current = nullptr;
  munmap(memory, kGuardSize + kStackSize);
}

// The frames that filled it may have left their red zones behind.
__attribute__((no_sanitize("address"))) bool
memopt::detail::hasFilledDeepStack() {
  for (size_t i = 0; current && i < kGuardSize; ++i)
    if (current->stack[i])
      return true;
  return false;
}

void memopt::detail::deepenNewThreads() {
  // Under `ulimit -v`, a stack for each core could take all there is.
  rlimit addressSpace;
  pthread_attr_t attributes;
  if (getrlimit(RLIMIT_AS, &addressSpace) ||
      addressSpace.rlim_cur != RLIM_INFINITY ||
      pthread_getattr_default_np(&attributes))
    return;
  pthread_attr_setstacksize(&attributes, kStackSize);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}
