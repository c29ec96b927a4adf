//===- CrashRecovery.cpp - Outlive a crash or a fatal error ---------------===//

#include "memopt/Support/CrashRecovery.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <memory>
#include <mutex>

/// Where the innermost job of this thread wants a fatal error's message.
static thread_local std::string *currentCause;

static void onFatalError(void *, const char *reason, bool) {
  // Another thread's error ends the process, as it would have.
  if (!currentCause)
    return void(llvm::errs() << "LLVM ERROR: " << reason << '\n');
  *currentCause = reason;
  llvm::CrashRecoveryContext::GetCurrent()->HandleExit(1);
}

namespace {

/// Keeps the handlers installed for as long as any instance lives.
class Handlers {
public:
  Handlers() {
    std::scoped_lock lock(mutex);
    if (users++)
      return;
    llvm::install_fatal_error_handler(onFatalError);
    llvm::CrashRecoveryContext::Enable();
    struct sigaction action;
    sigaction(SIGSEGV, nullptr, &action);
    action.sa_flags |= SA_ONSTACK;
    sigaction(SIGSEGV, &action, nullptr);
  }
  Handlers(const Handlers &) = delete;
  ~Handlers() {
    std::scoped_lock lock(mutex);
    if (--users)
      return;
    llvm::CrashRecoveryContext::Disable();
    llvm::remove_fatal_error_handler();
  }

private:
  static inline std::mutex mutex;
  static inline unsigned users;
};

/// Where the handler runs once the thread's own stack is full.
class SignalStack {
public:
  SignalStack() {
    stack_t present;
    if (sigaltstack(nullptr, &present) || !(present.ss_flags & SS_DISABLE))
      return;
    memory = std::make_unique<char[]>(kSize);
    stack_t ours = {.ss_sp = memory.get(), .ss_size = kSize};
    sigaltstack(&ours, nullptr);
  }
  SignalStack(const SignalStack &) = delete;
  ~SignalStack() {
    stack_t none = {.ss_flags = SS_DISABLE};
    if (memory)
      sigaltstack(&none, nullptr);
  }

private:
  static constexpr size_t kSize = 64 << 10;
  std::unique_ptr<char[]> memory;
};

} // namespace

std::optional<std::string>
memopt::detail::runRecovering(llvm::function_ref<void()> job) {
  static thread_local SignalStack stack;
  Handlers handlers;
  std::string cause;
  llvm::SaveAndRestore listen(currentCause, &cause);
  if (llvm::CrashRecoveryContext().RunSafely(job))
    return std::nullopt;
  return cause;
}
