//===- CompilerMain.h - The body of mem-cc and mem-c++ ----------*- C++ -*-===//

#ifndef MEMOPT_TOOLS_CC_COMPILERMAIN_H
#define MEMOPT_TOOLS_CC_COMPILERMAIN_H

#include "llvm/ADT/StringRef.h"

namespace memopt {

/// Where the parts of the compiler are. All but `clang` may be relative to the
/// folder of the running program.
struct CompilerPaths {
  llvm::StringRef clang;
  /// The library that shows us the jobs of clang's driver.
  llvm::StringRef driverHook;
  /// The plugin that adds our passes to LLVM's pipelines.
  llvm::StringRef passPlugin;
  /// The plugin that describes the standard containers to them.
  llvm::StringRef frontend;
  /// The library that makes a linker load the passes.
  llvm::StringRef ltoHook;
  /// A folder that holds the containers' headers and no others.
  llvm::StringRef headers;
};

/// Runs clang on the same command line, with our passes wherever it optimizes.
/// Returns clang's exit status, or ends the process as clang ends.
int compilerMain(int argc, char **argv, const CompilerPaths &paths);

} // namespace memopt

#endif // MEMOPT_TOOLS_CC_COMPILERMAIN_H
