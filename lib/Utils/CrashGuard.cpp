//===- CrashGuard.cpp - Run upstream code on input it may not survive -----===//

#include "memopt/Utils/CrashGuard.h"

#include "memopt/Support/CrashRecovery.h"
#include "memopt/Support/DeepStack.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/CrashRecoveryContext.h"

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
  std::vector<Diagnostic> diagnostics;
  std::string cause = "upstream's translation crashed on it";
  LogicalResult result = failure();
  bool survived = false;
  {
    ScopedDiagnosticHandler collect(loc.getContext(), [&](Diagnostic &diag) {
      Location own = diag.getLocation();
      diagnostics.push_back(relocate(diag, hasPlace(own) ? own : loc));
    });
    auto run = [&] { result = job(); };
    runOnDeepStack([&] {
      if (process == Process::Host) {
        llvm::CrashRecoveryContext::Enable();
        survived = llvm::CrashRecoveryContext().RunSafely(run);
      } else if (std::optional<std::string> reason = runRecovering(run)) {
        cause = reason->empty() ? cause : *reason;
      } else {
        survived = true;
      }
      if (!survived && hasFilledDeepStack())
        cause = "it nests far deeper than the limits";
    });
  }
  for (Diagnostic &diag : diagnostics)
    loc.getContext()->getDiagEngine().emit(std::move(diag));
  if (!survived)
    return emitError(loc) << "cannot " << action << ": " << cause;
  return result;
}
