//===- Jobs.cpp - What clang's driver would run ---------------------------===//

#include "Jobs.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using memopt::detail::Command;

std::string memopt::detail::dryRun(Command command) {
  command.insert(command.begin() + 1, "-###");
  return captureErrors(std::move(command));
}

/// Takes a job from the start of `text`. clang prints each on a line of its
/// own, with every word in quotes. A word may hold a line break.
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

std::vector<Command> memopt::detail::getJobs(Command command) {
  std::string printed = dryRun(std::move(command));
  std::vector<Command> jobs;
  for (StringRef text = printed; !text.empty(); text = text.split('\n').second)
    if (Command job = takeJob(text); !job.empty())
      jobs.push_back(std::move(job));
  return jobs;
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

// lld gets only `-plugin-opt=`, and other linkers also `-plugin`.
bool memopt::detail::isLTOLink(const Command &job) {
  return !isCompile(job) && hasWordStarting(job, "-plugin");
}

StringRef memopt::detail::getValue(const Command &job, StringRef option) {
  for (auto [word, next] : zip(job, drop_begin(job)))
    if (word == option)
      return next;
  return "";
}

StringRef memopt::detail::getOutput(const Command &job) {
  // A linker takes the last, which may come from `-Wl,-o,FILE`.
  auto last = find(reverse(job), "-o");
  StringRef path =
      last == job.rend() || last == job.rbegin() ? "" : StringRef(*last.base());
  return path == "-" ? "" : path;
}
