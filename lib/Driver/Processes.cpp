//===- Processes.cpp - Ways to run clang ----------------------------------===//
//
// LLVM's own functions for this cannot capture output without a file, nor pass
// signals on.
//
//===----------------------------------------------------------------------===//

#include "Processes.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using memopt::detail::Command;

static std::vector<char *> getArgv(Command &command) {
  std::vector<char *> result;
  for (std::string &word : command)
    result.push_back(word.data());
  result.push_back(nullptr);
  return result;
}

/// Starts `command` with the signals in `blocked` blocked. Returns -1 if it
/// cannot.
static pid_t start(Command &command, const sigset_t &blocked,
                   const posix_spawn_file_actions_t *actions) {
  // If it were ignored, there would be no child to wait for.
  signal(SIGCHLD, SIG_DFL);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = -1;
  int error = posix_spawn(&child, command[0].c_str(), actions, &attributes,
                          getArgv(command).data(), environ);
  posix_spawnattr_destroy(&attributes);
  return error ? -1 : child;
}

std::string memopt::detail::captureErrors(Command command) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC))
    return "";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null",
                                   O_WRONLY, 0);
  sigset_t all;
  sigfillset(&all);
  pid_t child = start(command, all, &actions);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string result;
  char buffer[4096];
  for (ssize_t size; (size = sys::RetryAfterSignal(-1, read, ends[0], &buffer,
                                                   sizeof buffer)) > 0;)
    result.append(buffer, size);
  close(ends[0]);
  if (child > 0)
    sys::RetryAfterSignal(-1, waitpid, child, nullptr, 0);
  return result;
}

std::error_code memopt::detail::become(Command command) {
  execv(command[0].c_str(), getArgv(command).data());
  return errnoAsErrorCode();
}

namespace {
/// A second name for a file. clang and the linkers replace or remove an output,
/// and never write into it, so this keeps its contents even on a full disk.
class Backup {
public:
  explicit Backup(const std::string &path) : path(path) {
    SmallString<32> name;
    sys::fs::createUniquePath(".memopt-%%%%%%%%%%%%", name,
                              /*MakeAbsolute=*/false);
    second = sys::path::parent_path(path);
    sys::path::append(second, name);
    if (sys::fs::create_hard_link(path, second))
      second.clear();
  }

  void finish(bool hasFailed) const {
    if (second.empty())
      return;
    // An output that is there after a failure is that of a job that succeeded.
    if (hasFailed && !sys::fs::exists(path))
      std::ignore = sys::fs::rename(second, path);
    std::ignore = sys::fs::remove(second);
  }

private:
  std::string path;
  SmallString<128> second;
};
} // namespace

std::error_code memopt::detail::supervise(Command command,
                                          const std::vector<std::string> &kept,
                                          function_ref<void()> explain) {
  sigset_t awaited, original;
  sigemptyset(&awaited);
  for (int number : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM})
    sigaddset(&awaited, number);
  sigprocmask(SIG_BLOCK, &awaited, &original);

  std::vector<Backup> backups(kept.begin(), kept.end());
  SmallString<128> folder;
  pid_t child = -1;
  if (!sys::fs::createUniqueDirectory("mem-cc", folder)) {
    setenv("TMPDIR", folder.c_str(), /*replace=*/1);
    child = start(command, original, nullptr);
  }
  // Whatever is wrong, clang will say it best.
  if (child < 0) {
    rmdir(folder.c_str());
    for (const Backup &backup : backups)
      backup.finish(/*hasFailed=*/false);
    sigprocmask(SIG_SETMASK, &original, nullptr);
    return become(std::move(command));
  }

  int status = 0;
  bool wasInterrupted = false;
  for (int number = 0; !waitpid(child, &status, WNOHANG);)
    if (!sigwait(&awaited, &number) && number != SIGCHLD) {
      wasInterrupted = true;
      kill(child, number);
    }
  for (const Backup &backup : backups)
    backup.finish(/*hasFailed=*/status != 0);
  if (!wasInterrupted && WIFEXITED(status) && status != 0)
    explain();
  // Otherwise, what clang leaves is meant to stay, like the report of a crash.
  if (wasInterrupted || WIFSIGNALED(status))
    std::ignore = sys::fs::remove_directories(folder);
  else
    rmdir(folder.c_str());

  if (WIFSIGNALED(status)) {
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &awaited, nullptr);
    raise(WTERMSIG(status));
  }
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}
