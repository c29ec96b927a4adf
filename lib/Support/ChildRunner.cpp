//===- ChildRunner.cpp - Run what may crash or hang -----------------------===//

#include "memopt/Support/ChildRunner.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <chrono>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace memopt::detail;

/// A miscompiled loop may print for ever.
constexpr rlim_t kMaxFileSize = rlim_t(1) << 30;
/// The variants of mem-fuzz have larger frames, above all with the run-time
/// check.
constexpr rlim_t kMinStackSize = rlim_t(64) << 20;

std::string Ending::describe() const {
  if (kind == TimedOut)
    return "runs out of time";
  if (kind == Killed)
    return "is killed by signal " + std::to_string(code) + " (" +
           strsignal(code) + ")";
  return "exits with status " + std::to_string(code);
}

Expected<std::string> ChildRunner::makeFolder(StringRef prefix) {
  SmallString<128> folder;
  if (std::error_code code = sys::fs::createUniqueDirectory(prefix, folder)) {
    sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
    return createStringError("cannot make a folder in '" + folder +
                             "': " + code.message());
  }
  return std::string(folder);
}

ChildRunner::ChildRunner(std::string folder) : folder(std::move(folder)) {
  // If it were ignored, there would be no child to wait for.
  signal(SIGCHLD, SIG_DFL);
  sigemptyset(&awaited);
  for (int number : {SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM}) {
    struct sigaction action;
    if (!sigaction(number, nullptr, &action) && action.sa_handler != SIG_IGN)
      sigaddset(&awaited, number);
  }
  sigprocmask(SIG_BLOCK, &awaited, &originalMask);
}

ChildRunner::~ChildRunner() {
  std::ignore = sys::fs::remove_directories(folder);
  sigprocmask(SIG_SETMASK, &originalMask, nullptr);
}

std::string ChildRunner::getPath(const Twine &name) const {
  return (folder + "/" + name).str();
}

static std::string readAll(int file) {
  std::string text(std::max<off_t>(lseek(file, 0, SEEK_END), 0), '\0');
  text.resize(std::max<ssize_t>(pread(file, text.data(), text.size(), 0), 0));
  return text;
}

Expected<Ending> ChildRunner::runChild(function_ref<int()> job,
                                       unsigned timeout) {
  using Clock = std::chrono::steady_clock;
  int output = memfd_create("output", MFD_CLOEXEC);
  int errors = memfd_create("errors", MFD_CLOEXEC);
  scope_exit closeFiles([&] {
    close(output);
    close(errors);
  });
  outs().flush();
  Clock::time_point start = Clock::now();
  pid_t child = output < 0 || errors < 0 ? -1 : fork();
  if (child < 0)
    return createStringError("cannot start a process: " +
                             errnoAsErrorCode().message());
  // A group of its own lets us end whatever the child starts.
  setpgid(child, child);
  if (child == 0) {
    sigprocmask(SIG_SETMASK, &originalMask, nullptr);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    setenv("TMPDIR", folder.c_str(), /*replace=*/1);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    rlimit noCore = {0, 0}, size = {kMaxFileSize, kMaxFileSize};
    setrlimit(RLIMIT_CORE, &noCore);
    setrlimit(RLIMIT_FSIZE, &size);
    if (rlimit stack; !getrlimit(RLIMIT_STACK, &stack)) {
      stack.rlim_cur =
          std::clamp(kMinStackSize, stack.rlim_cur, stack.rlim_max);
      setrlimit(RLIMIT_STACK, &stack);
    }
    _exit(job());
  }

  Ending ending;
  int interrupt = 0;
  siginfo_t info = {};
  while (!interrupt && ending.kind != Ending::TimedOut) {
    waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT);
    ending.seconds =
        std::chrono::duration<double>(Clock::now() - start).count();
    timespec pause = {0, 100'000'000};
    if (info.si_pid)
      break;
    if (ending.seconds > timeout)
      ending.kind = Ending::TimedOut;
    else if (int number = sigtimedwait(&awaited, nullptr, &pause);
             number > 0 && number != SIGCHLD)
      interrupt = number;
  }
  kill(-child, SIGKILL);
  waitpid(child, nullptr, 0);
  if (interrupt) {
    std::ignore = sys::fs::remove_directories(folder);
    signal(interrupt, SIG_DFL);
    raise(interrupt);
    sigprocmask(SIG_UNBLOCK, &awaited, nullptr);
  }
  if (ending.kind != Ending::TimedOut) {
    ending.kind = info.si_code == CLD_EXITED ? Ending::Exited : Ending::Killed;
    ending.code = info.si_status;
  }
  ending.output = readAll(output);
  ending.errors = readAll(errors);
  return ending;
}

Expected<Ending> ChildRunner::runCommand(Command command, unsigned timeout) {
  auto become = [&] {
    std::vector<char *> words;
    for (std::string &word : command)
      words.push_back(word.data());
    words.push_back(nullptr);
    signal(SIGXFSZ, SIG_DFL);
    execvp(words[0], words.data());
    errs() << "cannot run '" << command[0] << "': " << strerror(errno) << '\n';
    return 127;
  };
  return runChild(become, timeout);
}
