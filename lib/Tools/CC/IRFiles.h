//===- IRFiles.h - Bad files of IR that clang lets pass ---------*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_CC_IRFILES_H
#define MEMOPT_LIB_TOOLS_CC_IRFILES_H

#include "llvm/ADT/StringRef.h"

namespace memopt::detail {

/// Whether `path` is a regular file that is empty, or bitcode of a newer LLVM.
/// clang takes the first for a module, and skips what it does not know in the
/// second.
bool isEmptyOrNewerIR(llvm::StringRef path);

} // namespace memopt::detail

#endif // MEMOPT_LIB_TOOLS_CC_IRFILES_H
