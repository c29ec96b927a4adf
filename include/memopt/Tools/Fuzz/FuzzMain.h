//===- FuzzMain.h - The body of mem-fuzz ------------------------*- C++ -*-===//

#ifndef MEMOPT_TOOLS_FUZZ_FUZZMAIN_H
#define MEMOPT_TOOLS_FUZZ_FUZZMAIN_H

#include "llvm/ADT/StringRef.h"

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace memopt {

/// Does what docs/mem-fuzz.md describes, and returns the exit status. `clang`
/// compiles sources and links. It forks, so the process must have one thread.
int fuzzMain(int argc, char **argv, mlir::DialectRegistry &registry,
             llvm::StringRef clang);

} // namespace memopt

#endif // MEMOPT_TOOLS_FUZZ_FUZZMAIN_H
