//===- Processes.h - Ways to run clang --------------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_CC_PROCESSES_H
#define MEMOPT_LIB_TOOLS_CC_PROCESSES_H

#include "memopt/Tools/CC/DriverHook.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace memopt::detail {

/// Runs `command` without input or output, and returns its standard error. It
/// must be brief, since no interrupt reaches it.
std::string captureErrors(Command command);

/// Replaces this process with `command`, or exits with an error.
[[noreturn]] void become(Command command);

/// Returns a value for LD_PRELOAD that adds `library` to the present one, and
/// is good for as long as this process lasts. Exits with an error if there is
/// no such file.
std::string addToPreload(const std::string &library);

/// How a command has failed.
struct Failure {
  bool wasInterrupted = false;
  /// The positions of the jobs that failed. This is unknown after an interrupt,
  /// and if the driver did not get to the end of its jobs.
  std::optional<std::vector<size_t>> failedJobs;
};

/// What is done around the jobs of a supervised command. Both calls are made in
/// one forked process, so that the second also follows a SIGKILL. It is in the
/// jobs' working directory.
struct Supervisor {
  /// Is called before the first job runs, unless the driver fails. If it
  /// returns nothing, no job runs and the command fails.
  llvm::function_ref<std::optional<Amendment>(std::vector<Command> jobs)>
      prepare;
  /// Is called once the command has ended, unless it has succeeded.
  llvm::function_ref<void(const Failure &)> cleanUp;
  /// Whether the command gets a TMPDIR of its own, which ends with it.
  bool hasOwnTempFolder;
};

/// Runs clang's driver as `command` says, with the library `driverHook` in it,
/// and returns its exit status. If a signal ends the command or this process,
/// it ends both, and every process that the command has started.
int supervise(Command command, const std::string &driverHook,
              const Supervisor &supervisor);

} // namespace memopt::detail

#endif // MEMOPT_LIB_TOOLS_CC_PROCESSES_H
