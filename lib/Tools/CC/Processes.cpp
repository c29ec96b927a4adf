//===- Processes.cpp - Ways to run clang ----------------------------------===//
//
// LLVM's own functions for this cannot capture output without a file, nor pass
// signals on.
//
// A process cannot clean up after its own SIGKILL, so a supervised command is
// the child of a second process of ours, the guard:
//
//   mem-cc -> guard -> clang -> cc1, the assembler, the linker
//
// The kernel signals the guard when mem-cc dies, and makes it the parent of the
// processes that clang leaves behind. clang stays in mem-cc's process group,
// where it can read the terminal and obeys job control. The guard leaves that
// group, so that it outlives a SIGKILL to all of it. It is also the process
// that the driver hook talks to.
//
//===----------------------------------------------------------------------===//

#include "Processes.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <cerrno>
#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace memopt::detail;

static std::vector<char *> getArgv(Command &command) {
  std::vector<char *> result;
  for (std::string &word : command)
    result.push_back(word.data());
  result.push_back(nullptr);
  return result;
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
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = -1;
  int error = posix_spawn(&child, command[0].c_str(), &actions, &attributes,
                          getArgv(command).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string result;
  while (receiveMore(ends[0], result))
    ;
  close(ends[0]);
  if (!error)
    sys::RetryAfterSignal(-1, waitpid, child, nullptr, 0);
  return result;
}

[[noreturn]] static void failToRun(const Command &command) {
  std::string reason = sys::StrError();
  WithColor::error(errs(), program_invocation_short_name)
      << "cannot run '" << command[0] << "': " << reason << '\n';
  _exit(EXIT_FAILURE);
}

void memopt::detail::become(Command command) {
  execv(command[0].c_str(), getArgv(command).data());
  failToRun(command);
}

std::string memopt::detail::addToPreload(const std::string &library) {
  std::string path = library;
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // These characters are special in LD_PRELOAD, which has no quoting.
  if (file >= 0 && path.find_first_of(" :$") != std::string::npos)
    path = ("/proc/" + Twine(getpid()) + "/fd/" + Twine(file)).str();
  // The dynamic loader would go on without it, and so without our passes.
  if (access(path.c_str(), R_OK)) {
    std::string reason = sys::StrError();
    WithColor::error(errs(), program_invocation_short_name)
        << "cannot load '" << library << "': " << reason << '\n';
    _exit(EXIT_FAILURE);
  }
  const char *others = getenv("LD_PRELOAD");
  return others ? others + (":" + path) : path;
}

/// Forks a child that gets SIGTERM when this process dies.
static pid_t forkDependent(const Command &command) {
  pid_t parent = getpid(), child = fork();
  if (child < 0)
    failToRun(command);
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent)
      _exit(EXIT_FAILURE);
  }
  return child;
}

/// Ends this process with a signal. It dumps no core, which could overwrite
/// clang's.
[[noreturn]] static void dieOf(int number) {
  prctl(PR_SET_DUMPABLE, 0);
  signal(number, SIG_DFL);
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, number);
  sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  raise(number);
  _exit(EXIT_FAILURE);
}

/// Finds the children of this process, including those that it has adopted.
static std::vector<pid_t> getChildren() {
  std::vector<pid_t> children;
  std::error_code error;
  for (sys::fs::directory_iterator entry("/proc", error), end;
       !error && entry != end; entry.increment(error)) {
    pid_t process = 0, parent = 0;
    if (sys::path::filename(entry->path()).getAsInteger(10, process))
      continue;
    auto file = MemoryBuffer::getFileAsStream(entry->path() + "/stat");
    if (!file)
      continue;
    // The file starts with `PID (NAME) STATE PARENT`.
    StringRef fields = (*file)->getBuffer().rsplit(") ").second;
    if (!fields.split(' ').second.consumeInteger(10, parent) &&
        parent == getpid())
      children.push_back(process);
  }
  return children;
}

/// Ends all descendants of a subreaper, a generation at a time. They get
/// SIGTERM, so that they can remove their files, and later SIGKILL.
static void stopDescendants() {
  using namespace std::chrono;
  auto deadline = steady_clock::now() + 500ms;
  DenseSet<pid_t> asked;
  while (waitpid(-1, nullptr, WNOHANG) >= 0) {
    for (pid_t child : getChildren()) {
      if (steady_clock::now() > deadline)
        kill(child, SIGKILL);
      else if (asked.insert(child).second)
        kill(child, SIGTERM);
    }
    std::this_thread::sleep_for(2ms);
  }
}

/// Answers the driver hook on `socket`, and waits for `child` to end. Returns
/// its status, or nothing on SIGTERM. `signals` reports that and SIGCHLD.
static std::optional<int> serve(pid_t child, int socket, int signals,
                                const Supervisor &supervisor) {
  pollfd sources[] = {{.fd = signals, .events = POLLIN},
                      {.fd = socket, .events = POLLIN}};
  std::string message;
  int status = 0;
  while (!waitpid(child, &status, WNOHANG)) {
    if (poll(sources, std::size(sources), /*timeout=*/-1) <= 0)
      continue;
    signalfd_siginfo received = {};
    if (sources[0].revents && read(signals, &received, sizeof received) > 0 &&
        received.ssi_signo == SIGTERM)
      return std::nullopt;
    if (!sources[1].revents)
      continue;
    bool isOpen = receiveMore(socket, message);
    std::optional<std::vector<Command>> plan =
        message.ends_with('.') ? parseCommands(message) : std::nullopt;
    if (isOpen && !plan)
      continue;
    if (plan) {
      // The driver has moved if it was given `-working-directory`.
      std::ignore = chdir(plan->back().front().c_str());
      plan->pop_back();
      if (auto amendment = supervisor.prepare(std::move(*plan)))
        sendAmendment(socket, *amendment);
    }
    shutdown(std::exchange(sources[1].fd, -1), SHUT_WR);
  }
  return status;
}

/// Reads the last message of a driver that has ended, if it sent one.
static std::optional<std::vector<size_t>> receiveFailedJobs(int socket) {
  // A process that a job has forked may still hold the other end.
  fcntl(socket, F_SETFL, O_NONBLOCK);
  std::optional<std::vector<Command>> message = receiveCommands(socket);
  if (!message || message->size() != 1)
    return std::nullopt;
  std::vector<size_t> positions;
  for (const std::string &word : message->front())
    positions.push_back(std::strtoul(word.c_str(), nullptr, 10));
  return positions;
}

/// The body of the guard, which ends as `command` does, or on SIGTERM. The
/// command starts with the signal mask `original`, and `preload` as LD_PRELOAD.
[[noreturn]] static void guard(Command command, const sigset_t &original,
                               const std::string &preload,
                               const Supervisor &supervisor) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // Another name keeps the guard out of `killall mem-cc`.
  prctl(PR_SET_NAME, "memopt-guard");

  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, SIGTERM);
  int signals = signalfd(-1, &awaited, SFD_CLOEXEC), ends[2];
  if (signals < 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
    failToRun(command);

  // An interrupted clang leaves behind the files that it passes between jobs.
  SmallString<128> folder;
  if (!supervisor.hasOwnTempFolder ||
      sys::fs::createUniqueDirectory("mem-cc", folder) ||
      sys::fs::make_absolute(folder))
    folder.clear();
  else
    setenv("TMPDIR", folder.c_str(), /*replace=*/1);

  pid_t child = forkDependent(command);
  if (child == 0) {
    close(ends[0]);
    setenv(kHookSocketVariable, std::to_string(ends[1]).c_str(), /*replace=*/1);
    setenv("LD_PRELOAD", preload.c_str(), /*replace=*/1);
    sigprocmask(SIG_SETMASK, &original, nullptr);
    become(std::move(command));
  }
  close(ends[1]);
  setpgid(0, 0);

  std::optional<int> status = serve(child, ends[0], signals, supervisor);
  if (!status || WIFSIGNALED(*status)) {
    stopDescendants();
    supervisor.cleanUp({.wasInterrupted = true});
    if (!folder.empty())
      std::ignore = sys::fs::remove_directories(folder);
    dieOf(status ? WTERMSIG(*status) : SIGTERM);
  }
  if (*status != 0)
    supervisor.cleanUp({.failedJobs = receiveFailedJobs(ends[0])});
  // What clang leaves now is meant to stay, like the report of a crash.
  rmdir(folder.c_str());
  _exit(WEXITSTATUS(*status));
}

/// The signals that ask this process to end. The caller may have ruled some
/// out, as `nohup` does, or have them in `blocked`.
static sigset_t getInterrupts(const sigset_t &blocked) {
  sigset_t interrupts;
  sigemptyset(&interrupts);
  for (int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN && !sigismember(&blocked, number))
      sigaddset(&interrupts, number);
  }
  return interrupts;
}

int memopt::detail::supervise(Command command, const std::string &driverHook,
                              const Supervisor &supervisor) {
  std::string preload = addToPreload(driverHook);
  // If it were ignored, there would be no child to wait for.
  signal(SIGCHLD, SIG_DFL);
  sigset_t all, original;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &original);
  pid_t child = forkDependent(command);
  if (child == 0)
    guard(std::move(command), original, preload, supervisor);

  // After an interrupt, this process ends only once the guard has cleaned up.
  sigset_t awaited = getInterrupts(original), blocked;
  sigaddset(&awaited, SIGCHLD);
  sigorset(&blocked, &awaited, &original);
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
  int status = 0, interrupt = 0;
  for (int number = 0; !waitpid(child, &status, WNOHANG);)
    if (!sigwait(&awaited, &number) && number != SIGCHLD) {
      interrupt = number;
      kill(child, SIGTERM);
    }
  if (interrupt || WIFSIGNALED(status))
    dieOf(interrupt ? interrupt : WTERMSIG(status));
  sigprocmask(SIG_SETMASK, &original, nullptr);
  return WEXITSTATUS(status);
}
