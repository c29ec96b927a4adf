//===- Processes.h - Ways to run clang --------------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_CC_PROCESSES_H
#define MEMOPT_LIB_TOOLS_CC_PROCESSES_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>
#include <vector>

namespace memopt::detail {

/// A program's path and its arguments.
using Command = std::vector<std::string>;

/// Runs `command` without input or output, and returns its standard error. It
/// must be brief, since no interrupt reaches it.
std::string captureErrors(Command command);

/// Replaces this process with `command`, or exits with an error.
[[noreturn]] void become(Command command);

/// Runs `command`, and returns its exit status. If a signal ends the command or
/// this process, it ends both, and every process that the command has started.
///
/// Unless the command succeeds, `cleanUp` is called once it has ended. The call
/// is made in a forked process, so that it also follows a SIGKILL.
int supervise(Command command,
              llvm::function_ref<void(bool wasInterrupted)> cleanUp);

} // namespace memopt::detail

#endif // MEMOPT_LIB_TOOLS_CC_PROCESSES_H
