//===- CrashGuard.h - Run upstream code on input it may not survive -*- C++
//-*-===//

#ifndef MEMOPT_UTILS_CRASHGUARD_H
#define MEMOPT_UTILS_CRASHGUARD_H

#include "mlir/IR/Location.h"

namespace memopt::detail {

/// Whose process this is. A compiler that has loaded us has handlers of its own
/// for crashes and fatal errors, which must stay.
enum class Process { Ours, Host };

/// Runs `job`, which fails only after a diagnostic. Diagnostics that have no
/// place of their own get `loc`. A crash or a fatal error in `job` is reported
/// as "cannot `action`"; whatever it had built is then leaked.
mlir::LogicalResult guard(mlir::Location loc, llvm::StringRef action,
                          Process process,
                          llvm::function_ref<mlir::LogicalResult()> job);

} // namespace memopt::detail

#endif // MEMOPT_UTILS_CRASHGUARD_H
