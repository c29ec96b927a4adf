//===- Output.cpp - Write a file whole, or not at all ---------------------===//

#include "memopt/Target/Output.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

Error memopt::detail::writeOutput(StringRef path, StringRef contents) {
  if (path == "/dev/null")
    return Error::success();
  auto write = [&](raw_ostream &stream) -> Error {
    stream << contents;
    stream.flush();
    // An error left in the stream would be fatal in its destructor.
    auto &file = static_cast<raw_fd_ostream &>(stream);
    std::error_code code = file.error();
    file.clear_error();
    return errorCodeToError(code);
  };
  sys::fs::file_status status;
  bool isSpecial = !sys::fs::status(path, status, /*follow=*/false) &&
                   !sys::fs::is_regular_file(status);
  Error error = [&]() -> Error {
    if (!isSpecial)
      return writeToOutput(path, write);
    // A device, pipe or link is written through, not replaced.
    std::error_code code;
    raw_fd_ostream stream(path, code);
    return code ? errorCodeToError(code) : write(stream);
  }();
  if (error)
    return createStringError("cannot write '" + path + "': " +
                             errorToErrorCode(std::move(error)).message());
  return Error::success();
}
