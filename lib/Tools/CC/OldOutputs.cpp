//===- OldOutputs.cpp - Undoes what a failed command wrote ----------------===//
//
// Invariant: after a failure, each output is complete, or is absent, or has its
// old contents and is dated 1970. So make never takes a bad one as fresh.
//
// The old date would not do, since make may no longer know why the output was
// out of date. For example, the recipe may have removed the dependency file.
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
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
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

  /// Whether the path now leads to a file that was written since.
  bool isNew() const { return sys::fs::exists(path) && !isIntact(path); }
  /// Makes the path lead to the old contents again. Returns false if it cannot.
  bool putBack() const;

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
  return sys::fs::exists(old) && !sys::fs::status(name, now) &&
         equivalent(old, now) && now.getSize() == old.getSize() &&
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

/// An output that no later job reads, and the position of the job that makes
/// it.
struct OldOutputs::Output {
  Snapshot file;
  size_t job;
};

OldOutputs::OldOutputs(ArrayRef<Command> jobs)
    : start(std::chrono::floor<std::chrono::seconds>(
          std::chrono::system_clock::now())) {
  StringSet<> laterWords;
  for (size_t position = jobs.size(); position--;) {
    const Command &job = jobs[position];
    StringRef path = getOutput(job);
    if (!isOrdinaryFile(path))
      continue;
    if (laterWords.insert(path).second)
      outputs.push_back({Snapshot(path), position});
    laterWords.insert_range(job);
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

/// Makes the file at `path` older than any source. Returns false if it cannot.
static bool backdate(const std::string &path) {
  const timespec accessAndModification[] = {{.tv_nsec = UTIME_OMIT}, {}};
  return !utimensat(AT_FDCWD, path.c_str(), accessAndModification, /*flags=*/0);
}

void OldOutputs::restore(const Failure &failure) const {
  const auto &[wasInterrupted, failedJobs] = failure;
  // The driver alone has failed, so it ran either all of the jobs or none.
  if (failedJobs && failedJobs->empty())
    return;
  for (const auto &[file, job] : outputs) {
    if (wasInterrupted)
      removeUnfinished(file.path, start);
    // The job ran and succeeded, as the first does for `-c good.c bad.c`.
    if (failedJobs && !is_contained(*failedJobs, job) && file.isNew())
      continue;
    bool isKept = file.putBack() && backdate(file.path);
    if (!isKept && sys::fs::exists(file.path))
      std::ignore = sys::fs::remove(file.path);
  }
}
