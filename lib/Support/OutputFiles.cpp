//===- OutputFiles.cpp - Write a file whole, or not at all ----------------===//

#include "memopt/Support/OutputFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <mutex>

using namespace llvm;

namespace {
struct HeldFile {
  void discard() const {
    std::ignore = sys::fs::remove(temporary);
    sys::DontRemoveFileOnSignal(temporary);
  }
  Error commit() const {
    std::error_code code = sys::fs::rename(temporary, path);
    discard();
    return errorCodeToError(code);
  }

  std::string temporary;
  std::string path;
};

struct Held {
  std::mutex mutex;
  bool isHolding = false;
  std::vector<HeldFile> files;
};
} // namespace

static Held &getHeld() {
  static Held held;
  return held;
}

static Error cannotWrite(StringRef path, Error cause) {
  if (!cause)
    return Error::success();
  return createStringError(
      "cannot write " +
      (path == "-" ? "to standard output" : "'" + path.str() + "'") + ": " +
      errorToErrorCode(std::move(cause)).message());
}

/// An error left in a stream would be fatal in its destructor.
static Error takeError(raw_fd_ostream &stream) {
  std::error_code code = stream.error();
  stream.clear_error();
  return errorCodeToError(code);
}

static Error write(raw_fd_ostream &stream, StringRef contents) {
  stream << contents;
  stream.flush();
  return takeError(stream);
}

/// The name of the file to replace, or nothing if `path` is to be written
/// through: a device, a pipe, an open descriptor, or a link to nowhere.
static std::optional<std::string> findReplaced(StringRef path) {
  if (path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
      path.starts_with("/proc/"))
    return std::nullopt;
  SmallString<256> target;
  if (sys::fs::real_path(path, target))
    return sys::fs::is_symlink_file(path) ? std::nullopt
                                          : std::optional(path.str());
  return sys::fs::is_regular_file(target) ? std::optional(target.str().str())
                                          : std::nullopt;
}

static Error replace(StringRef path, StringRef contents) {
  // `TempFile` would also fill in each `%` of the folder's name.
  SmallString<32> name;
  sys::fs::createUniquePath(".memopt-%%%%%%%%%%%%", name,
                            /*MakeAbsolute=*/false);
  SmallString<256> temporary = sys::path::parent_path(path);
  sys::path::append(temporary, name);
  std::error_code code;
  raw_fd_ostream stream(temporary, code, sys::fs::CD_CreateNew);
  if (code)
    return errorCodeToError(code);
  HeldFile file{temporary.str().str(), path.str()};
  Held &held = getHeld();
  std::scoped_lock lock(held.mutex);
  // Only a tool may have its signals handled.
  if (held.isHolding)
    sys::RemoveFileOnSignal(temporary);
  if (ErrorOr<sys::fs::perms> old = sys::fs::getPermissions(path))
    std::ignore = sys::fs::setPermissions(temporary, *old);
  stream << contents;
  stream.close();
  if (Error error = takeError(stream)) {
    file.discard();
    return error;
  }
  if (!held.isHolding)
    return file.commit();
  held.files.push_back(std::move(file));
  return Error::success();
}

Error memopt::detail::writeOutput(StringRef path, StringRef contents) {
  if (path == "-")
    return cannotWrite(path, write(outs(), contents));
  if (std::optional<std::string> replaced = findReplaced(path))
    return cannotWrite(path, replace(*replaced, contents));
  std::error_code code;
  raw_fd_ostream stream(path, code);
  return cannotWrite(path,
                     code ? errorCodeToError(code) : write(stream, contents));
}

void memopt::detail::holdOutputs() {
  std::scoped_lock lock(getHeld().mutex);
  getHeld().isHolding = true;
}

static std::vector<HeldFile> takeHeld() {
  std::scoped_lock lock(getHeld().mutex);
  getHeld().isHolding = false;
  return std::exchange(getHeld().files, {});
}

Error memopt::detail::commitOutputs() {
  Error errors = Error::success();
  for (const HeldFile &file : takeHeld())
    errors =
        joinErrors(std::move(errors), cannotWrite(file.path, file.commit()));
  return errors;
}

void memopt::detail::discardOutputs() {
  for (const HeldFile &file : takeHeld())
    file.discard();
}
