//===- OldOutputs.cpp - Undoes what a failed command wrote ----------------===//
//
// Invariant: after a failure, each output is complete, or is absent, or has its
// old contents and modification time. So make never takes a bad one as fresh.
//
// An old output is right only together with its side files. For example, a
// compile that misses a header removes `x.d`. If `x.o` alone came back, make
// would no longer know that it depends on the header that was edited.
//
// The old contents are held in memory. A second hard link would not keep them,
// since assemblers write into the existing file, and a copy on disk could be
// left behind.
//
//===----------------------------------------------------------------------===//

#include "OldOutputs.h"

#include "Jobs.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

using namespace llvm;
using namespace memopt::detail;

/// A larger file is not held in memory, and so is lost in a failure.
constexpr uint64_t kLargestKept = 256 << 20;

/// Whether a job's output `path` is a regular file, or will be one. A name like
/// `/dev/stdout` may lead to one too, but that file is the caller's.
static bool isOrdinaryFile(StringRef path) {
  if (path.empty() || path == "-" || path.starts_with("/dev/std") ||
      path.starts_with("/dev/fd/") || path.starts_with("/proc/"))
    return false;
  return !sys::fs::exists(path) || sys::fs::is_regular_file(path);
}

namespace {
/// What was at a path: nothing, a regular file, or a symbolic link to one.
class Snapshot {
public:
  explicit Snapshot(StringRef path);

  bool existed() const { return sys::fs::exists(old); }
  /// Whether the path now leads to a file that was written since.
  bool isNew() const { return sys::fs::exists(path) && !isIntact(path); }
  /// Makes the path lead to the old contents again. Returns false if it cannot.
  bool putBack() const;
  void removeIfNew() const {
    if (isNew())
      std::ignore = sys::fs::remove(path);
  }

  std::string path;

private:
  bool isIntact(const Twine &name) const;
  bool write(const Twine &name) const;
  bool putBackFile() const;

  sys::fs::file_status old;
  std::unique_ptr<MemoryBuffer> contents;
  /// The path without symbolic links, and the text of the link if it is one.
  SmallString<128> realPath;
  std::filesystem::path link;
  /// If the file has other hard links, this path leads to it even once a job
  /// has removed ours.
  std::string handle;
};
} // namespace

Snapshot::Snapshot(StringRef path) : path(path) {
  if (sys::fs::status(path, old) || sys::fs::real_path(path, realPath) ||
      old.getSize() > kLargestKept)
    return;
  // A volatile file is copied, and not mapped.
  if (auto buffer = MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/true,
                                          /*IsVolatile=*/true))
    contents = std::move(*buffer);
  std::error_code notALink;
  link = std::filesystem::read_symlink(this->path, notALink);
  if (old.getLinkCount() > 1)
    handle = "/proc/self/fd/" +
             std::to_string(open(realPath.c_str(), O_PATH | O_CLOEXEC));
}

bool Snapshot::isIntact(const Twine &name) const {
  sys::fs::file_status now;
  return existed() && !sys::fs::status(name, now) && equivalent(old, now) &&
         now.getSize() == old.getSize() &&
         now.getLastModificationTime() == old.getLastModificationTime();
}

/// Gives the file `name` the old contents, permissions and times.
bool Snapshot::write(const Twine &name) const {
  int file = -1;
  if (sys::fs::openFileForWrite(name, file))
    return false;
  raw_fd_ostream stream(file, /*shouldClose=*/true, /*unbuffered=*/true);
  stream << contents->getBuffer();
  std::ignore = sys::fs::setPermissions(file, old.permissions());
  bool isDated = !sys::fs::setLastAccessAndModificationTime(
      file, old.getLastAccessedTime(), old.getLastModificationTime());
  stream.close();
  bool isWritten = !stream.has_error();
  stream.clear_error();
  return isWritten && isDated;
}

bool Snapshot::putBackFile() const {
  // A job that wrote into the file has changed it under its other names too.
  bool isShared = !handle.empty() && (isIntact(handle) || write(handle));
  if (isIntact(realPath))
    return true;
  std::ignore = sys::fs::remove(realPath);
  if (isShared && !linkat(AT_FDCWD, handle.c_str(), AT_FDCWD,
                          std::string(realPath).c_str(), AT_SYMLINK_FOLLOW))
    return true;
  if (write(realPath))
    return true;
  std::ignore = sys::fs::remove(realPath);
  return false;
}

bool Snapshot::putBack() const {
  if (isIntact(path))
    return true;
  if (!contents || !putBackFile())
    return false;
  if (link.empty())
    return true;
  std::ignore = sys::fs::remove(path);
  return !sys::fs::create_link(link.native(), path);
}

/// An output that no later job reads, with the side files of the jobs that lead
/// to it.
struct OldOutputs::Output {
  Snapshot file;
  std::vector<Snapshot> sideFiles;
};

/// The files that describe the output of `job`: its dependencies, split debug
/// info and coverage notes.
static SmallVector<StringRef> getSideFiles(const Command &job) {
  SmallVector<StringRef> paths = {getValue(job, "-dependency-file"),
                                  getValue(job, "-split-dwarf-output")};
  for (StringRef word : job)
    if (word.consume_front("-coverage-notes-file="))
      paths.push_back(word);
  return paths;
}

OldOutputs::OldOutputs(ArrayRef<Command> jobs)
    : start(std::chrono::floor<std::chrono::seconds>(
          std::chrono::system_clock::now())) {
  // For each word of a later job, the output which that job leads to.
  StringMap<size_t> leadsTo;
  for (const Command &job : reverse(jobs)) {
    StringRef path = getOutput(job);
    if (!isOrdinaryFile(path))
      continue;
    size_t index = leadsTo.try_emplace(path, outputs.size()).first->second;
    if (index == outputs.size())
      outputs.push_back({.file = Snapshot(path)});
    for (StringRef word : job)
      leadsTo[word] = index;
    for (StringRef side : getSideFiles(job))
      if (isOrdinaryFile(side) && sys::fs::exists(side))
        outputs[index].sideFiles.emplace_back(side);
  }
}

OldOutputs::~OldOutputs() = default;

/// Removes the files in which a killed job was preparing `output`, if they were
/// written since `start`. For `x.o`, clang's are named like `x-0123abcd.o.tmp`
/// and lld's like `x.o.tmp0123abc`.
static void removeUnfinished(StringRef output, sys::TimePoint<> start) {
  auto matches = [](StringRef name, const Twine &prefix, size_t numDigits,
                    const Twine &suffix) {
    return name.consume_front(prefix.str()) &&
           name.consume_back(suffix.str()) && name.size() == numDigits &&
           all_of(name, isHexDigit);
  };
  SmallString<128> folder = sys::path::parent_path(output);
  sys::path::append(folder, ".");
  std::error_code error;
  for (sys::fs::directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    StringRef name = sys::path::filename(entry->path());
    if (!matches(name, sys::path::stem(output) + "-", 8,
                 sys::path::extension(output) + ".tmp") &&
        !matches(name, sys::path::filename(output) + ".tmp", 7, ""))
      continue;
    if (auto status = entry->status();
        status && status->getLastModificationTime() >= start)
      std::ignore = sys::fs::remove(entry->path());
  }
}

void OldOutputs::restore(bool wasInterrupted) const {
  for (const auto &[file, sideFiles] : outputs) {
    if (wasInterrupted)
      removeUnfinished(file.path, start);
    // clang removes the output of a job that fails, so one that is new belongs
    // to a job that succeeded, as for `-c good.c bad.c`.
    else if (outputs.size() > 1 && file.isNew())
      continue;
    if (!file.existed())
      file.removeIfNew();
    else if (!all_of(sideFiles, std::mem_fn(&Snapshot::putBack)) ||
             !file.putBack())
      std::ignore = sys::fs::remove(file.path);
  }
}
