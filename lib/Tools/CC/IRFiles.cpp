//===- IRFiles.cpp - Bad files of IR that clang lets pass -----------------===//

#include "IRFiles.h"

#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

/// The first record of bitcode, such as "LLVM22.1.0", or nothing. LLVM's
/// `getBitcodeProducerString` would link all of the IR into mem-cc.
static std::string getProducer(StringRef contents) {
  if (!contents.consume_front("BC\xC0\xDE"))
    return "";
  BitstreamCursor cursor(contents);
  auto next = [&] {
    return expectedToOptional(cursor.advance())
        .value_or(BitstreamEntry::getError());
  };
  BitstreamEntry block = next();
  if (block.Kind != BitstreamEntry::SubBlock ||
      block.ID != bitc::IDENTIFICATION_BLOCK_ID ||
      errorToBool(cursor.EnterSubBlock(block.ID)))
    return "";
  BitstreamEntry record = next();
  SmallVector<uint64_t> letters;
  if (record.Kind != BitstreamEntry::Record ||
      errorToBool(cursor.readRecord(record.ID, letters).takeError()))
    return "";
  return {letters.begin(), letters.end()};
}

bool memopt::detail::isEmptyOrNewerIR(StringRef path) {
  if (!sys::fs::is_regular_file(path))
    return false;
  auto file = MemoryBuffer::getFile(path);
  if (!file)
    return false;
  StringRef contents = (*file)->getBuffer();
  std::string producer = getProducer(contents);
  StringRef version = producer;
  unsigned major = 0;
  return contents.trim().empty() ||
         (version.consume_front("LLVM") && !version.consumeInteger(10, major) &&
          major > LLVM_VERSION_MAJOR);
}
