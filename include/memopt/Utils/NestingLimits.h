//===- NestingLimits.h - Limits on nesting and size -------------*- C++ -*-===//
//
// docs/limits.md states them. Each check takes linear time, does not recurse,
// and fails after an error.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_UTILS_NESTINGLIMITS_H
#define MEMOPT_UTILS_NESTINGLIMITS_H

#include "mlir/IR/Location.h"

namespace llvm {
class Module;
} // namespace llvm

namespace memopt::detail {

enum class Language { MLIR, LLVM };

/// Checks text before it is parsed. For MLIR, no other check is needed.
mlir::LogicalResult checkLimits(llvm::StringRef text, Language language,
                                mlir::StringAttr file);

// These two take IR that has not been verified.
mlir::LogicalResult checkLimits(mlir::Block &block, mlir::Location file);
mlir::LogicalResult checkLimits(const llvm::Module &module,
                                mlir::Location file);

} // namespace memopt::detail

#endif // MEMOPT_UTILS_NESTINGLIMITS_H
