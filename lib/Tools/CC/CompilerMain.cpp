//===- CompilerMain.cpp - The body of mem-cc and mem-c++ ------------------===//
//
// We ask clang which jobs a command line stands for, have those that optimize
// load our passes, and run clang. So outputs, diagnostics and exit statuses are
// clang's own, but for bad files of IR.
//
//===----------------------------------------------------------------------===//

#include "memopt/Tools/CC/CompilerMain.h"

#include "Arguments.h"
#include "IRFiles.h"
#include "Jobs.h"
#include "OldOutputs.h"
#include "Processes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace memopt::detail;

/// A back end of ThinLTO may be given an empty file on purpose.
static bool mustRefuse(const Command &job) {
  return readsIR(job) && !hasWordStarting(job, "-fthinlto-index=") &&
         isEmptyOrNewerIR(job.back());
}

/// Returns the absolute form of a path that starts at this program's folder.
static std::string findInstalled(const char *self, StringRef relative) {
  static int anchor;
  SmallString<256> path(relative);
  sys::path::make_absolute(
      sys::path::parent_path(sys::fs::getMainExecutable(self, &anchor)), path);
  sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return std::string(path);
}

/// Adds what the messages of a failed `job` may lack. clang does not name a
/// file of bad IR, GNU ld not the one that filled the disk, and lld crashes
/// there.
static void explainFailure(const char *self, const Command &job) {
  if (readsIR(job) && sys::fs::is_regular_file(job.back())) {
    std::string printed = captureErrors(
        {findInstalled(self, "mem-opt"), "-o", "/dev/null", "--", job.back()});
    for (StringRef line : split(printed, '\n'))
      if (line.contains("error: cannot read LLVM IR") ||
          line.contains("error: invalid LLVM IR") ||
          line.contains("error: the file is") ||
          line.contains("error: this is"))
        errs() << line << '\n';
  }
  if (isCompile(job) || getOutput(job).empty())
    return;
  // What was written is removed by now, so some space is free again.
  constexpr uint64_t kLittleSpace = 16 << 20;
  SmallString<128> folder = sys::path::parent_path(getOutput(job));
  sys::path::append(folder, ".");
  if (auto space = sys::fs::disk_space(folder);
      space && space->capacity && space->available < kLittleSpace)
    WithColor::note(errs(), sys::path::filename(self))
        << "the disk of '" << getOutput(job) << "' has only "
        << space->available << " bytes free\n";
}

/// What our passes must know of the profile of IR that `job` makes or uses.
/// They cannot ask clang. The front end's own kind of profile needs nothing.
static Command getProfileFlags(const Command &job) {
  auto getValue = [&](StringRef flag, StringRef otherwise = "") {
    for (StringRef word : job)
      if (word.consume_front(flag))
        return word.str();
    return otherwise.str();
  };
  if (is_contained(job, "-fprofile-instrument=llvm"))
    return {"-memopt-profile-generate=" +
                getValue("-fprofile-instrument-path=", "default_%m.profraw"),
            is_contained(job, "-fprofile-update=atomic")
                ? "-memopt-profile-atomic"
                : "-memopt-profile-atomic=false"};
  if (!is_contained(job, "-fprofile-instrument-use=llvm") &&
      !is_contained(job, "-fprofile-instrument-use=csllvm"))
    return {};
  return {"-memopt-profile-use=" + getValue("-fprofile-instrument-use-path="),
          "-memopt-profile-remapping=" + getValue("-fprofile-remapping-file=")};
}

/// The flags that give compiles our headers and our passes. With `-Xclang`,
/// they hold in every mode of the driver and reach no other tool, and our
/// headers come after those of the user's `-idirafter`.
static Command getCompileFlags(const char *self, const Arguments &arguments,
                               ArrayRef<Command> jobs,
                               const memopt::CompilerPaths &paths) {
  if (none_of(jobs, isCompile))
    return {};
  Command flags;
  auto addToCompiles = [&](const Twine &flag) {
    append_range(flags, Command{"-Xclang", flag.str()});
  };
  addToCompiles("-idirafter" + findInstalled(self, paths.headers));
  bool instruments = arguments.instruments && any_of(jobs, makesCode);
  if (instruments || any_of(jobs, isOptimizingCompile))
    addToCompiles("-fpass-plugin=" + findInstalled(self, paths.passPlugin));
  if (any_of(jobs, mayHaveContainers)) {
    addToCompiles("-load");
    addToCompiles(findInstalled(self, paths.frontend));
    for (auto [isSet, argument] :
         {std::pair(arguments.allowsAnyOrder, "any-order"),
          std::pair(isWholeProgram(jobs), "whole-program")}) {
      if (!isSet)
        continue;
      addToCompiles("-plugin-arg-memopt");
      addToCompiles(argument);
    }
  }
  if (instruments) {
    addToCompiles("-mllvm");
    addToCompiles("-memopt-instrument");
  }
  if (const auto *job = find_if(jobs, isOptimizingCompile); job != jobs.end())
    for (const std::string &flag : getProfileFlags(*job)) {
      addToCompiles("-mllvm");
      addToCompiles(flag);
    }
  if (arguments.mustLift) {
    addToCompiles("-DMEMOPT_REQUIRE_LIFT");
    // This matches no pass, but makes clang keep source lines.
    flags.push_back("-Rpass-analysis=^$");
  }
  return flags;
}

/// Has the programs that this process starts load the shared library `path`.
static void preload(std::string path) {
  // These characters separate paths in LD_PRELOAD, which has no quoting.
  if (path.find_first_of(" :") != std::string::npos)
    path = ("/proc/" + Twine(getpid()) + "/fd/" +
            Twine(open(path.c_str(), O_PATH | O_CLOEXEC)))
               .str();
  if (!sys::fs::exists(path))
    return;
  if (std::optional<std::string> others = sys::Process::GetEnv("LD_PRELOAD"))
    path = *others + ":" + path;
  setenv("LD_PRELOAD", path.c_str(), /*replace=*/1);
}

int memopt::compilerMain(int argc, char **argv, const CompilerPaths &paths) {
  // If one of them is closed, a file of ours must not take its number.
  std::ignore = sys::Process::FixupStandardFileDescriptors();
  const char *self = argv[0];
  Arguments arguments = parseArguments({argv, argv + argc}, paths.clang);
  Command &command = arguments.command;
  std::vector<Command> jobs;
  if (!arguments.isJob)
    jobs = getJobs(command);
  if (jobs.empty())
    become(std::move(command));

  if (auto refused = find_if(jobs, mustRefuse); refused != jobs.end()) {
    explainFailure(self, *refused);
    return EXIT_FAILURE;
  }
  if (arguments.mustLift && any_of(jobs, makesCode) &&
      none_of(jobs, isOptimizingCompile))
    WithColor::warning(errs(), sys::path::filename(self))
        << "'" << kRequireLift << "' has no effect without optimization\n";

  // Ours come before the user's flags, which can thus override them.
  Command flags = getCompileFlags(self, arguments, jobs, paths);
  command.insert(command.begin() + 1, flags.begin(), flags.end());
  if (any_of(jobs, isLTOLink))
    preload(findInstalled(self, paths.ltoHook));

  OldOutputs oldOutputs(jobs);
  int status = supervise(std::move(command), [&](bool wasInterrupted) {
    oldOutputs.restore(wasInterrupted);
  });
  if (status != EXIT_SUCCESS)
    for (const Command &job : jobs)
      explainFailure(self, job);
  return status;
}
