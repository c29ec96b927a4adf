//===- Jobs.cpp - What clang's driver would run ---------------------------===//

#include "Jobs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using memopt::detail::Command;

std::string memopt::detail::dryRun(Command command) {
  command.insert(command.begin() + 1, "-###");
  return captureErrors(std::move(command));
}

bool memopt::detail::hasWordStarting(const Command &job, StringRef start) {
  return any_of(job, [&](StringRef word) { return word.starts_with(start); });
}

bool memopt::detail::isCompile(const Command &job) {
  return job.size() > 1 && job[1] == "-cc1";
}

// The driver passes on one action, and one level.

bool memopt::detail::makesCode(const Command &job) {
  return isCompile(job) &&
         (is_contained(job, "-S") || is_contained(job, "-emit-obj") ||
          hasWordStarting(job, "-emit-llvm"));
}

bool memopt::detail::isOptimizingCompile(const Command &job) {
  return makesCode(job) && hasWordStarting(job, "-O") &&
         !is_contained(job, "-O0");
}

// A compile's last words are `-x`, a language and the input.
bool memopt::detail::readsIR(const Command &job) {
  return isCompile(job) && job[job.size() - 2] == "ir";
}

bool memopt::detail::mayHaveContainers(const Command &job) {
  return isCompile(job) && StringRef(job[job.size() - 2]).starts_with("c++") &&
         (makesCode(job) || is_contained(job, "-emit-pch")) &&
         hasWordStarting(job, "-O") && !is_contained(job, "-O0");
}

static constexpr StringLiteral kSystemLibraries[] = {
    "stdc++", "m", "c", "gcc", "gcc_s", "gcc_eh", "pthread"};

/// Returns true if a search of `folder` may find the program's own library
/// under the name of one of the system's.
static bool mayShadowLibrary(StringRef folder) {
  SmallString<128> real;
  if (sys::fs::real_path(folder, real))
    return !sys::path::is_absolute(folder);
  return !real.starts_with("/usr/lib") && !real.starts_with("/lib") &&
         any_of(kSystemLibraries, [&](StringRef name) {
           return sys::fs::exists(real + "/lib" + name + ".a") ||
                  sys::fs::exists(real + "/lib" + name + ".so");
         });
}

/// Returns true if `word`, on a linker's command line, is known to add none of
/// the program's code and to export nothing.
static bool addsNothing(StringRef word) {
  StringRef file = sys::path::filename(word);
  return is_contained({"-pie", "-no-pie", "-static", "-s", "-EL", "--build-id",
                       "--eh-frame-hdr", "--start-group", "--end-group",
                       "--as-needed", "--no-as-needed", "--gc-sections"},
                      word) ||
         (word.starts_with("-l") &&
          is_contained(kSystemLibraries, word.drop_front(2))) ||
         is_contained({"crt1.o", "Scrt1.o", "crti.o", "crtn.o", "crtbegin.o",
                       "crtbeginS.o", "crtbeginT.o", "crtend.o", "crtendS.o"},
                      file) ||
         (word.starts_with("-L") && !mayShadowLibrary(word.drop_front(2))) ||
         word.starts_with("--hash-style=") || word.starts_with("-plugin-opt=");
}

bool memopt::detail::isWholeProgram(ArrayRef<Command> jobs) {
  if (jobs.size() != 2 || !makesCode(jobs[0]) || !is_contained(jobs[1], "-lc"))
    return false;
  const Command &link = jobs[1];
  for (size_t at = 1; at < link.size(); ++at) {
    if (is_contained({"-o", "-m", "-z", "-dynamic-linker", "-plugin"},
                     link[at]))
      ++at;
    else if (link[at] != getOutput(jobs[0]) && !addsNothing(link[at]))
      return false;
  }
  return true;
}

// lld gets only `-plugin-opt=`, and other linkers also `-plugin`.
bool memopt::detail::isLTOLink(const Command &job) {
  return !isCompile(job) && hasWordStarting(job, "-plugin");
}

/// Returns the path in a word like `-oFILE` that is given to a tool other than
/// clang, or the empty string.
static StringRef getJoinedOutput(StringRef word) {
  for (StringRef option : {"--output=", "-output=", "-out:"})
    if (word.consume_front(option))
      return word;
  // The other options of linkers that start alike.
  for (StringRef option : {"-objc_", "-object_path", "-oformat", "-omagic",
                           "-opt:", "-opt-", "-order", "-orphan-", "-oso_"})
    if (word.starts_with(option))
      return "";
  return word.consume_front("-o") ? word : "";
}

StringRef memopt::detail::getOutput(const Command &job) {
  bool isClang = job.size() > 1 && job[1].starts_with("-cc1");
  // A linker takes the last, which may come from `-Wl,`.
  StringRef path;
  for (size_t at = 1; at < job.size(); ++at) {
    if ((job[at] == "-o" || job[at] == "--output") && at + 1 < job.size())
      path = job[++at];
    else if (StringRef joined = getJoinedOutput(job[at]);
             !isClang && !joined.empty())
      path = joined;
  }
  return path == "-" ? "" : path;
}
