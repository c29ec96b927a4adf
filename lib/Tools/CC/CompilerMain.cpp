//===- CompilerMain.cpp - The body of mem-cc and mem-c++ ------------------===//
//
// We run clang once. Its driver shows us the jobs that it has planned, and we
// have those that optimize load our passes. So outputs, diagnostics and exit
// statuses are clang's own, but for bad files of IR.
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
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace memopt::detail;

/// Returns the files of IR that `jobs` read and that no earlier job writes. The
/// others may be empty or stale until that job has run.
static SmallVector<StringRef> getGivenIR(ArrayRef<Command> jobs) {
  SmallVector<StringRef> paths;
  StringSet<> written;
  for (const Command &job : jobs) {
    if (readsIR(job) && !written.contains(job.back()))
      paths.push_back(job.back());
    written.insert(getOutput(job));
    // The offload bundler has several outputs.
    for (StringRef word : job)
      if (word.consume_front("-output="))
        written.insert(word);
  }
  return paths;
}

/// A back end of ThinLTO may be given an empty file on purpose.
static bool mustRefuse(ArrayRef<Command> jobs) {
  auto isBackEnd = [](const Command &job) {
    return hasWordStarting(job, "-fthinlto-index=");
  };
  return none_of(jobs, isBackEnd) && any_of(getGivenIR(jobs), isEmptyOrNewerIR);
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

/// Says what is wrong with the IR in `path`, if anything. clang does not name
/// such a file.
static void explainBadIR(const char *self, StringRef path) {
  if (!sys::fs::is_regular_file(path))
    return;
  std::string printed = captureErrors(
      {findInstalled(self, "mem-opt"), "-o", "/dev/null", "--", path.str()});
  for (StringRef line : split(printed, '\n'))
    if (line.contains("error: cannot read LLVM IR") ||
        line.contains("error: invalid LLVM IR") ||
        line.contains("error: the file is") || line.contains("error: this is"))
      errs() << line << '\n';
}

/// Says so if the disk that `job` writes to is full. GNU ld does not name the
/// file, and lld crashes there.
static void explainFullDisk(const char *self, const Command &job) {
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

/// The flag that gives a compile our headers. It must follow the user's
/// `-idirafter`.
static std::string getHeadersFlag(const char *self,
                                  const memopt::CompilerPaths &paths) {
  return "-idirafter" + findInstalled(self, paths.headers);
}

/// Gives the compiles among `jobs` our headers and our passes, and the links
/// our passes.
static Amendment getAmendment(const char *self, const Arguments &arguments,
                              ArrayRef<Command> jobs,
                              const memopt::CompilerPaths &paths) {
  Amendment amendment;
  auto &[first, last, preload] = amendment;
  last.push_back(getHeadersFlag(self, paths));
  bool instruments = arguments.instruments && any_of(jobs, makesCode);
  if (instruments || any_of(jobs, isOptimizingCompile))
    last.push_back("-fpass-plugin=" + findInstalled(self, paths.passPlugin));
  if (any_of(jobs, mayHaveContainers)) {
    append_range(last, Command{"-load", findInstalled(self, paths.frontend)});
    if (arguments.allowsAnyOrder)
      append_range(last, Command{"-plugin-arg-memopt", "any-order"});
    if (isWholeProgram(jobs))
      append_range(last, Command{"-plugin-arg-memopt", "whole-program"});
  }
  if (instruments)
    append_range(first, Command{"-mllvm", "-memopt-instrument"});
  if (const auto *job = find_if(jobs, isOptimizingCompile); job != jobs.end())
    for (const std::string &flag : getProfileFlags(*job))
      append_range(first, Command{"-mllvm", flag});
  if (arguments.mustLift) {
    last.push_back("-DMEMOPT_REQUIRE_LIFT");
    // This matches no pass, but makes clang keep source lines.
    first.push_back("-Rpass-analysis=^$");
  }
  if (any_of(jobs, isLTOLink))
    preload.push_back(addToPreload(findInstalled(self, paths.ltoHook)));
  return amendment;
}

/// Whether the command compiles, and records how in a compilation database. The
/// driver writes that while it plans the jobs, before we can amend them.
static bool writesDatabase(const Arguments &arguments) {
  return arguments.namesDatabase &&
         StringRef(dryRun(arguments.command)).contains(" \"-cc1\" ");
}

int memopt::compilerMain(int argc, char **argv, const CompilerPaths &paths) {
  // If one of them is closed, a file of ours must not take its number.
  std::ignore = sys::Process::FixupStandardFileDescriptors();
  const char *self = argv[0];
  Arguments arguments = parseArguments({argv, argv + argc}, paths.clang);
  Command &command = arguments.command;
  if (arguments.isJob)
    become(std::move(command));
  // The tools that read a database need our headers.
  if (writesDatabase(arguments))
    command.insert(command.begin() + 1,
                   {"-Xclang", getHeadersFlag(self, paths)});
  // Such a back end may run in the driver's own process.
  if (arguments.namesThinLTOIndex)
    setenv("LD_PRELOAD",
           addToPreload(findInstalled(self, paths.ltoHook)).c_str(),
           /*replace=*/1);

  std::vector<Command> jobs;
  std::optional<OldOutputs> oldOutputs;
  auto prepare = [&](std::vector<Command> planned) -> std::optional<Amendment> {
    jobs = std::move(planned);
    oldOutputs.emplace(jobs);
    if (mustRefuse(jobs))
      return std::nullopt;
    if (arguments.mustLift && any_of(jobs, makesCode) &&
        none_of(jobs, isOptimizingCompile))
      WithColor::warning(errs(), sys::path::filename(self))
          << "'" << kRequireLift << "' has no effect without optimization\n";
    return getAmendment(self, arguments, jobs, paths);
  };
  auto cleanUp = [&](const Failure &failure) {
    if (oldOutputs)
      oldOutputs->restore(failure);
    if (failure.wasInterrupted)
      return;
    for (StringRef path : getGivenIR(jobs))
      explainBadIR(self, path);
    for (const Command &job : jobs)
      explainFullDisk(self, job);
  };
  // A printed job can be run later only if the folder that it names is there.
  return supervise(
      std::move(command), findInstalled(self, paths.driverHook),
      {prepare, cleanUp, /*hasOwnTempFolder=*/!arguments.printsJobs});
}
