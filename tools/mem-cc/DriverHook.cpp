//===- DriverHook.cpp - Lets mem-cc amend the jobs of clang's driver ------===//
//
// Loading clang's libraries takes longer than compiling a small file, so mem-cc
// cannot afford to run `clang -###` to learn what a command line stands for.
//
// Instead it puts this library in LD_PRELOAD, where it interposes the function
// that clang calls to run the jobs that its driver has planned. It shows them
// to mem-cc, and adds the flags that come back. All else is clang's own `main`.
//
//===----------------------------------------------------------------------===//

#include "memopt/Tools/CC/DriverHook.h"

#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Options/Options.h"

#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>

using namespace clang;
using memopt::detail::Amendment;
using memopt::detail::Command;

/// The symbol of `Driver::ExecuteCompilation`.
#define EXECUTE_COMPILATION                                                    \
  "_ZN5clang6driver6Driver18ExecuteCompilationERNS0_11CompilationERN4llvm15Sm" \
  "allVectorImplISt4pairIiPKNS0_7CommandEEEE"

/// The exit status of each job that failed, and the job.
using Failures = SmallVectorImpl<std::pair<int, const driver::Command *>>;

/// That function as the Itanium ABI lowers it: `this` comes first.
[[gnu::visibility("default")]] int
executeCompilation(driver::Driver &self, driver::Compilation &compilation,
                   Failures &failures) asm(EXECUTE_COMPILATION);

/// The socket to mem-cc, or -1.
static int hookSocket = -1;

/// Hides the hook from the programs that clang starts. Some, like
/// `offload-arch`, run while the driver is still planning.
[[gnu::constructor]] static void leaveEnvironment() {
  const char *number = getenv(memopt::detail::kHookSocketVariable);
  const char *preload = getenv("LD_PRELOAD");
  if (!number || !preload)
    return;
  hookSocket = static_cast<int>(std::strtol(number, nullptr, 10));
  fcntl(hookSocket, F_SETFD, FD_CLOEXEC);
  unsetenv(memopt::detail::kHookSocketVariable);
  // mem-cc has put this library last.
  if (const char *colon = std::strrchr(preload, ':'))
    setenv("LD_PRELOAD", std::string(preload, colon).c_str(), /*replace=*/1);
  else
    unsetenv("LD_PRELOAD");
}

static std::vector<Command> getJobs(const driver::Compilation &compilation) {
  std::vector<Command> jobs;
  for (const driver::Command &job : compilation.getJobs()) {
    Command &words = jobs.emplace_back(1, job.getExecutable());
    words.insert(words.end(), job.getArguments().begin(),
                 job.getArguments().end());
  }
  return jobs;
}

static void amend(driver::Compilation &compilation,
                  const Amendment &amendment) {
  llvm::opt::DerivedArgList &arguments = compilation.getArgs();
  for (driver::Command &job : compilation.getJobs()) {
    llvm::opt::ArgStringList words = job.getArguments();
    if (words.empty() || StringRef(words[0]) != "-cc1")
      continue;
    for (const std::string &flag : llvm::reverse(amendment.firstFlags))
      words.insert(words.begin() + 1, arguments.MakeArgString(flag));
    for (const std::string &flag : amendment.lastFlags)
      words.push_back(arguments.MakeArgString(flag));
    job.replaceArguments(std::move(words));
  }
  // After a crash, the driver plans more jobs from its arguments, to preprocess
  // the source for a report. Those must find our headers too.
  for (const std::string &flag : amendment.lastFlags)
    arguments.AddSeparateArg(
        nullptr,
        compilation.getDriver().getOpts().getOption(options::OPT_Xclang), flag);

  if (!amendment.preload.empty())
    setenv("LD_PRELOAD", amendment.preload[0].c_str(), /*replace=*/1);
}

static Command getPositions(const driver::Compilation &compilation,
                            const Failures &failures) {
  Command positions;
  for (auto [position, job] : llvm::enumerate(compilation.getJobs()))
    if (llvm::is_contained(llvm::make_second_range(failures), &job))
      positions.push_back(std::to_string(position));
  return positions;
}

int executeCompilation(driver::Driver &self, driver::Compilation &compilation,
                       Failures &failures) {
  using namespace memopt::detail;
  auto *original = reinterpret_cast<decltype(&executeCompilation)>(
      dlsym(RTLD_NEXT, EXECUTE_COMPILATION));
  int socket = std::exchange(hookSocket, -1);
  if (socket < 0)
    return original(self, compilation, failures);

  std::vector<Command> plan = getJobs(compilation);
  std::error_code ignored;
  plan.push_back({std::filesystem::current_path(ignored)});
  sendCommands(socket, plan);
  std::optional<Amendment> amendment = receiveAmendment(socket);
  // mem-cc says why it has refused.
  if (!amendment)
    return EXIT_FAILURE;
  amend(compilation, *amendment);
  int status = original(self, compilation, failures);
  sendCommands(socket, {getPositions(compilation, failures)});
  close(socket);
  return status;
}
