//===- Detect.cpp - Tell LLVM IR from MLIR by content ---------------------===//

#include "memopt/Target/LLVMIR.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/Regex.h"

bool memopt::isLLVMIR(llvm::StringRef contents) {
  if (llvm::identify_magic(contents) == llvm::file_magic::bitcode)
    return true;
  // The first top-level entity decides. Only `%name =` and `!name =` start both
  // languages, and what follows differs.
  static const llvm::Regex start(
      "^([;@$^]|/\\*"
      "|(source_filename|target|define|declare|attributes|module[ \t]+asm)"
      "[^._[:alnum:]]"
      "|%[^=]*=[[:space:]]*type[^._[:alnum:]]"
      "|![^=]*=[[:space:]]*(distinct|!\\{|!DI))");
  contents.consume_front("\xEF\xBB\xBF");
  return start.match(contents.ltrim().take_front(4096));
}
