//===- SourceNames.h - What the source calls a value ------------*- C++ -*-===//
//
// These read debug info, and are for text that people read.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_POINTSTO_SOURCENAMES_H
#define MEMOPT_ANALYSIS_POINTSTO_SOURCENAMES_H

#include "mlir/IR/Operation.h"

namespace memopt {

/// The variable that holds `value` or, for a stack slot, that lives in it.
/// Empty if there is none.
llvm::StringRef getVariableName(mlir::Value value);

/// The place of `site`, or for a stack slot that of its variable.
mlir::Location getSiteLoc(mlir::Operation *site);

/// What follows the label of an object that `site` allocates: ` (buffer)` for a
/// variable on the stack, ` (*node, line 12)` for the heap, or nothing.
std::string describeSite(mlir::Operation *site);

} // namespace memopt

#endif // MEMOPT_ANALYSIS_POINTSTO_SOURCENAMES_H
