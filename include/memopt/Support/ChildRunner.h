//===- ChildRunner.h - Run what may crash or hang ---------------*- C++ -*-===//

#ifndef MEMOPT_SUPPORT_CHILDRUNNER_H
#define MEMOPT_SUPPORT_CHILDRUNNER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <csignal>
#include <string>
#include <vector>

namespace memopt::detail {

/// How a child process ended, and what it printed.
struct Ending {
  enum Kind { Exited, Killed, TimedOut };

  bool isSuccess() const { return kind == Exited && code == 0; }
  /// Whether both are the same behavior. Standard error is no part of that.
  bool agreesWith(const Ending &other) const {
    return kind == other.kind && code == other.code && output == other.output;
  }
  std::string describe() const;

  Kind kind = Exited;
  /// The exit status, or the signal.
  int code = 0;
  double seconds = 0;
  std::string output, errors;
};

/// Runs child processes, and ends all that they start. It owns their temporary
/// folder, which goes even if this process is interrupted. There can be one at
/// a time, in a process that has one thread.
class ChildRunner {
public:
  using Command = std::vector<std::string>;

  /// Makes a folder for the constructor, whose name starts with `prefix`.
  static llvm::Expected<std::string> makeFolder(llvm::StringRef prefix);

  explicit ChildRunner(std::string folder);
  ChildRunner(const ChildRunner &) = delete;
  ~ChildRunner();

  std::string getPath(const llvm::Twine &name) const;
  /// The child exits with what `job` returns. `timeout` is in seconds.
  llvm::Expected<Ending> runChild(llvm::function_ref<int()> job,
                                  unsigned timeout);
  /// The status is 127 if the program cannot be started.
  llvm::Expected<Ending> runCommand(Command command, unsigned timeout);

protected:
  std::string folder;

private:
  sigset_t awaited, originalMask;
};

} // namespace memopt::detail

#endif // MEMOPT_SUPPORT_CHILDRUNNER_H
