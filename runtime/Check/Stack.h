//===- Stack.h - Whether a frame is still on the stack ----------*- C++ -*-===//
//
// Nothing tells a frame that `longjmp`, an exception or the end of its thread
// has passed over it. So before a miss that rests on a frame is reported, these
// ask the system. They are slow, and run only then.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_CHECK_STACK_H
#define MEMOPT_RUNTIME_CHECK_STACK_H

#include "Shadow.h"

#include <csignal>

namespace memopt::check {

int getBacktrace(void **addresses, int capacity) asm("__backtrace");
int exchangeAction(int signal, const struct sigaction *action,
                   struct sigaction *old) asm("__sigaction");

static bool isThreadAlive(int thread) {
  return callSystem(SYS_tgkill, callSystem(SYS_getpid), thread, 0) == 0;
}

/// Where a signal handler returns to, or null if none was ever set.
static void *getSignalReturn() {
  struct sigaction action;
  for (int signal = 1; signal < NSIG; ++signal)
    if (exchangeAction(signal, nullptr, &action) == 0 && action.sa_restorer)
      return reinterpret_cast<void *>(action.sa_restorer);
  return nullptr;
}

/// Whether unwinding from here comes to `frame`, and not to `barrier` first.
/// True if there is no way to unwind.
static bool unwindsTo(const Frame &frame, void *barrier = nullptr) {
  constexpr int kCapacity = 1 << 22;
  auto *addresses = static_cast<void **>(mapZeros(kCapacity * sizeof(void *)));
  int depth = getBacktrace(addresses, kCapacity);
  bool found = depth <= 1;
  for (int i = 0; i < depth && !found && addresses[i] != barrier; ++i)
    found = addresses[i] == frame.returnAddress;
  callSystem(SYS_munmap, addresses, kCapacity * sizeof(void *));
  return found;
}

/// Whether the call that `outer` has made has led to `inner`, the running
/// frame. A signal handler is no part of the call that it interrupts.
static bool hasCalled(const Frame &outer, const Frame &inner) {
  void *signalReturn = getSignalReturn();
  // The unwinder may allocate, so it is kept out of handlers where possible.
  for (const Frame *each = &inner; each && each != &outer; each = each->parent)
    if (each->returnAddress == signalReturn)
      return false;
  return unwindsTo(outer, signalReturn);
}

} // namespace memopt::check

#endif // MEMOPT_RUNTIME_CHECK_STACK_H
