//===- CrashRecovery.h - Outlive a crash or a fatal error -------*- C++ -*-===//

#ifndef MEMOPT_SUPPORT_CRASHRECOVERY_H
#define MEMOPT_SUPPORT_CRASHRECOVERY_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>

namespace memopt::detail {

/// Runs `job`, and returns nothing if it comes to its end. After a fatal error
/// of LLVM's, returns the message; after a crash or a stack overflow, an empty
/// string. Whatever the job had built or locked then stays so.
///
/// Calls may nest, and may run on several threads. While any runs, the
/// process's handlers for crashes and fatal errors are ours.
std::optional<std::string> runRecovering(llvm::function_ref<void()> job);

} // namespace memopt::detail

#endif // MEMOPT_SUPPORT_CRASHRECOVERY_H
