//===- CompilerMain.cpp - The body of mem-cc and mem-c++ ------------------===//
//
// We ask clang which jobs a command line stands for, add the flags that load
// our passes into those that optimize, and run clang. So outputs, diagnostics
// and exit statuses are clang's own, but for bad files of IR.
//
//===----------------------------------------------------------------------===//

#include "memopt/Driver/CompilerMain.h"

#include "IRFiles.h"
#include "Processes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <sys/mman.h>

using namespace llvm;
using memopt::detail::Command;

/// Takes a job from the start of `text`. A word may hold a line break.
static Command takeJob(StringRef &text) {
  Command job;
  while (text.consume_front(" \"")) {
    std::string &word = job.emplace_back();
    while (!text.empty() && !text.consume_front("\"")) {
      text.consume_front("\\");
      word += text.take_front();
      text = text.substr(1);
    }
  }
  return job;
}

/// The commands that clang's driver would run for `command`. It prints each on
/// a line of its own, with every word in quotes.
static std::vector<Command> getJobs(Command command) {
  command.insert(command.begin() + 1, "-###");
  std::string printed = memopt::detail::captureErrors(std::move(command));
  std::vector<Command> jobs;
  for (StringRef text = printed; !text.empty(); text = text.split('\n').second)
    if (Command job = takeJob(text); !job.empty())
      jobs.push_back(std::move(job));
  return jobs;
}

static bool hasWordStarting(const Command &job, StringRef start) {
  return any_of(job, [&](StringRef word) { return word.starts_with(start); });
}

static bool isCompile(const Command &job) {
  return job.size() > 1 && job[1] == "-cc1";
}

// The driver passes on one action, and one level.

static bool makesCode(const Command &job) {
  return isCompile(job) &&
         (is_contained(job, "-S") || is_contained(job, "-emit-obj") ||
          hasWordStarting(job, "-emit-llvm"));
}

static bool isOptimizingCompile(const Command &job) {
  return makesCode(job) && hasWordStarting(job, "-O") &&
         !is_contained(job, "-O0");
}

static bool isOptimizingLink(const Command &job) {
  return hasWordStarting(job, "-plugin-opt=") &&
         !is_contained(job, "-plugin-opt=O0");
}

static bool isOptimizingLld(const Command &job) {
  return isOptimizingLink(job) && sys::path::filename(job[0]).contains("lld");
}

static StringRef getOutput(const Command &job) {
  for (auto [flag, path] : zip(job, drop_begin(job)))
    if (flag == "-o" && path != "-")
      return path;
  return "";
}

/// The files that `jobs` would replace.
static std::vector<std::string>
getOldOutputs(const std::vector<Command> &jobs) {
  std::vector<std::string> paths;
  for (const Command &job : jobs)
    if (sys::fs::is_regular_file(getOutput(job)))
      paths.emplace_back(getOutput(job));
  return paths;
}

/// A compile's last words are `-x`, a language and the input.
static bool readsIR(const Command &job) {
  return isCompile(job) && job[job.size() - 2] == "ir";
}

/// A back end of ThinLTO may be given an empty file on purpose.
static bool mustRefuse(const Command &job) {
  return readsIR(job) && !hasWordStarting(job, "-fthinlto-index=") &&
         memopt::detail::isEmptyOrNewerIR(job.back());
}

/// Puts `flags` before the user's, which can thus override them.
static Command withFlags(Command command, const Command &flags) {
  command.insert(command.begin() + 1, flags.begin(), flags.end());
  return command;
}

static Command getLinkFlags(const Command &command,
                            const std::vector<Command> &jobs,
                            const std::string &plugin) {
  if (none_of(jobs, isOptimizingLink))
    return {};
  Command flags = {"-Xlinker", "--load-pass-plugin=" + plugin};
  if (any_of(jobs, isOptimizingLld))
    return flags;
  // Only lld loads pass plugins. Unless the user has chosen a linker, it takes
  // the place of GNU ld, and is told to be as lenient.
  append_range(flags, Command{"-fuse-ld=lld", "-Wl,--undefined-version",
                              "-Wl,-z,nostart-stop-gc"});
  return any_of(getJobs(withFlags(command, flags)), isOptimizingLld)
             ? flags
             : Command();
}

/// clang reads a response file once for each question, but a pipe can be read
/// only once. So the contents of one move to memory.
static void makeRereadable(std::string &argument) {
  StringRef path = argument;
  sys::fs::file_status status;
  if (!path.consume_front("@") || sys::fs::status(path, status) ||
      (is_regular_file(status) && path != "/dev/stdin"))
    return;
  auto contents = MemoryBuffer::getFileAsStream(path);
  int file = contents ? memfd_create("arguments", 0) : -1;
  if (file < 0)
    return;
  raw_fd_ostream(file, /*shouldClose=*/false) << (*contents)->getBuffer();
  argument = "@/proc/self/fd/" + std::to_string(file);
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
    std::string printed = memopt::detail::captureErrors(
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

constexpr StringLiteral kRequireLift = "-fcoll-require-lift";
constexpr StringLiteral kNoRequireLift = "-fno-coll-require-lift";

/// Removes the two forms of one of our own flags, also from response files.
/// Returns true if the last is `on`.
static bool takeOwnFlag(Command &command, StringRef on, StringRef off) {
  BumpPtrAllocator memory;
  SmallVector<const char *> words;
  for (const std::string &word : command)
    words.push_back(word.c_str());
  // clang reports a bad response file.
  consumeError(cl::ExpansionContext(memory, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(words));
  auto isOurs = [&](StringRef word) { return word == on || word == off; };
  auto last = find_if(reverse(words), isOurs);
  if (last == words.rend())
    return false;
  bool isOn = *last == on;
  erase_if(words, isOurs);
  command = Command(words.begin(), words.end());
  return isOn;
}

/// The flags that let a file use the containers.
static Command getSourceFlags(const char *self, bool mustLift) {
  Command flags = {"--start-no-unused-arguments", "-idirafter",
                   findInstalled(self, "../include")};
  // The second matches no pass, but makes clang keep source lines.
  if (mustLift)
    append_range(flags, Command{"-DMEMOPT_REQUIRE_LIFT", "-Rpass-analysis=^$"});
  flags.push_back("--end-no-unused-arguments");
  return flags;
}

int memopt::compilerMain(int argc, char **argv, StringRef clang,
                         StringRef plugin) {
  Command command(argv, argv + argc);
  command[0] = clang;
  for (std::string &argument : drop_begin(command))
    makeRereadable(argument);

  std::vector<Command> jobs;
  // These run a job, not the driver, and must stay the first argument.
  if (argc > 1 && !StringRef(argv[1]).starts_with("-cc1")) {
    std::string path = findInstalled(argv[0], plugin);
    bool mustLift = takeOwnFlag(command, kRequireLift, kNoRequireLift);
    bool instruments =
        takeOwnFlag(command, "-fmem-instrument", "-fno-mem-instrument");
    jobs = getJobs(command);
    if (auto refused = find_if(jobs, mustRefuse); refused != jobs.end()) {
      explainFailure(argv[0], *refused);
      return EXIT_FAILURE;
    }
    Command flags = getLinkFlags(command, jobs, path);
    bool optimizes = any_of(jobs, isOptimizingCompile);
    instruments &= any_of(jobs, makesCode);
    if (optimizes || instruments)
      flags.push_back("-fpass-plugin=" + path);
    if (instruments)
      append_range(
          flags, Command{"-Xclang", "-mllvm", "-Xclang", "-memopt-instrument"});
    if (mustLift && !optimizes && any_of(jobs, makesCode))
      WithColor::warning(errs(), sys::path::filename(argv[0]))
          << "'" << kRequireLift << "' has no effect without optimization\n";
    if (any_of(jobs, isCompile))
      append_range(flags, getSourceFlags(argv[0], mustLift));
    command = withFlags(std::move(command), flags);
  }

  // An interrupted clang leaves behind the files that it passes between jobs,
  // and a failing one removes its outputs.
  std::vector<std::string> kept = getOldOutputs(jobs);
  auto explain = [&] {
    for (const Command &job : jobs)
      explainFailure(argv[0], job);
  };
  bool isPlain = kept.empty() && jobs.size() <= 1 && all_of(jobs, isCompile) &&
                 none_of(jobs, readsIR);
  std::error_code error =
      isPlain ? detail::become(std::move(command))
              : detail::supervise(std::move(command), kept, explain);
  WithColor::error(errs(), sys::path::filename(argv[0]))
      << "cannot run '" << clang << "': " << error.message() << '\n';
  return EXIT_FAILURE;
}
