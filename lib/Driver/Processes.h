//===- Processes.h - Ways to run clang --------------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DRIVER_PROCESSES_H
#define MEMOPT_LIB_DRIVER_PROCESSES_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>
#include <system_error>
#include <vector>

namespace memopt::detail {

/// A program's path and its arguments.
using Command = std::vector<std::string>;

/// Runs `command` without input or output, and returns its standard error. It
/// must be brief, since no interrupt reaches it.
std::string captureErrors(Command command);

/// Replaces this process with `command`. Returns only if that fails.
std::error_code become(Command command);

/// Like `become`, but stays to remove the command's temporary files if it is
/// interrupted, and to put back those in `kept` that it removes as it fails.
/// Calls `explain` if the command exits with an error.
std::error_code supervise(Command command, const std::vector<std::string> &kept,
                          llvm::function_ref<void()> explain);

} // namespace memopt::detail

#endif // MEMOPT_LIB_DRIVER_PROCESSES_H
