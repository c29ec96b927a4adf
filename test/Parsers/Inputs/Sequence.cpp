// A libFuzzer target for the reader of mem-fuzz's sequences. No bytes may crash
// it, and what it accepts must be written as text that reads back the same.

#include "memopt/Tools/Fuzz/Sequence.h"

using namespace memopt::fuzz;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  llvm::Expected<Sequence> read = readSequence({data, size});
  if (!read) {
    (void)toString(read.takeError());
    return 0;
  }
  std::string written = writeSequence(*read);
  llvm::Expected<Sequence> again = readSequence(written);
  if (!again)
    llvm::reportFatalInternalError(again.takeError());
  if (writeSequence(*again) != written)
    llvm::reportFatalInternalError("this does not read back:\n" +
                                   llvm::Twine(written));
  return 0;
}
