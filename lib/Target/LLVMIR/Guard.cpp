//===- Guard.cpp - Run upstream code on input it may not survive ----------===//

#include "Guard.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"

#include <mutex>

using namespace mlir;

static bool hasPlace(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  return place && place.getLine() != 0;
}

/// A copy of `diag` at `loc`.
static Diagnostic relocate(Diagnostic &diag, Location loc) {
  Diagnostic copy(loc, diag.getSeverity());
  copy << diag.str();
  for (Diagnostic &note : diag.getNotes())
    copy.attachNote(hasPlace(note.getLocation()) ? note.getLocation() : loc)
        << note.str();
  return copy;
}

LogicalResult memopt::detail::guard(Location loc, StringRef action,
                                    Process process,
                                    function_ref<LogicalResult()> job) {
  // The signal and error handlers belong to the whole process.
  static std::mutex mutex;
  std::scoped_lock lock(mutex);

  std::vector<Diagnostic> diagnostics;
  std::string cause = "upstream's translation crashed on it";
  LogicalResult result = failure();
  bool survived = false;
  {
    ScopedDiagnosticHandler collect(loc.getContext(), [&](Diagnostic &diag) {
      Location own = diag.getLocation();
      diagnostics.push_back(relocate(diag, hasPlace(own) ? own : loc));
    });
    std::optional<llvm::ScopedFatalErrorHandler> onFatalError;
    if (process == Process::Ours)
      onFatalError.emplace(
          [](void *cause, const char *reason, bool) {
            *static_cast<std::string *>(cause) = reason;
            llvm::CrashRecoveryContext::GetCurrent()->HandleExit(1);
          },
          &cause);
    llvm::CrashRecoveryContext::Enable();
    survived = llvm::CrashRecoveryContext().RunSafely([&] { result = job(); });
    if (process == Process::Ours)
      llvm::CrashRecoveryContext::Disable();
  }
  for (Diagnostic &diag : diagnostics)
    loc.getContext()->getDiagEngine().emit(std::move(diag));
  if (!survived)
    return emitError(loc) << "cannot " << action << ": " << cause;
  return result;
}
