//===- OutputFiles.h - Write a file whole, or not at all --------*- C++ -*-===//

#ifndef MEMOPT_SUPPORT_OUTPUTFILES_H
#define MEMOPT_SUPPORT_OUTPUTFILES_H

#include "llvm/Support/Error.h"

namespace memopt::detail {

/// Replaces the file at `path` only once all of `contents` is written. `-` is
/// standard output.
llvm::Error writeOutput(llvm::StringRef path, llvm::StringRef contents);

/// For a tool with several outputs. From now on, `writeOutput` writes its
/// files, but does not put them in place.
void holdOutputs();

/// Puts the files that were held in place, or removes them, and holds no more.
llvm::Error commitOutputs();
void discardOutputs();

} // namespace memopt::detail

#endif // MEMOPT_SUPPORT_OUTPUTFILES_H
