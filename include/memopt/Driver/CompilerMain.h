//===- CompilerMain.h - The body of mem-cc and mem-c++ ----------*- C++ -*-===//

#ifndef MEMOPT_DRIVER_COMPILERMAIN_H
#define MEMOPT_DRIVER_COMPILERMAIN_H

#include "llvm/ADT/StringRef.h"

namespace memopt {

/// Runs `clang` on the same command line, with the pass plugin at `plugin`
/// wherever it optimizes, and ends the process as clang ends. Returns an exit
/// status only if clang cannot be run. `plugin` may be relative to this
/// program's folder.
int compilerMain(int argc, char **argv, llvm::StringRef clang,
                 llvm::StringRef plugin);

} // namespace memopt

#endif // MEMOPT_DRIVER_COMPILERMAIN_H
