//===- LoopHints.h - Keep a branch's attributes on an scf op ----*- C++ -*-===//

#ifndef MEMOPT_DIALECT_MEM_UTILS_LOOPHINTS_H
#define MEMOPT_DIALECT_MEM_UTILS_LOOPHINTS_H

#include "mlir/IR/Operation.h"

namespace memopt::mem::detail {

inline constexpr llvm::StringLiteral kLoopAnnotation = "loop_annotation";

/// Gives an `scf` op the attributes of the branch that it replaces. Stock
/// passes keep only the location when they rebuild an op, so that gets a copy.
void attachHints(mlir::Operation *op, const mlir::NamedAttrList &hints);
/// Returns what `attachHints` gave `op`, and restores its location.
mlir::NamedAttrList takeHints(mlir::Operation *op);

} // namespace memopt::mem::detail

#endif // MEMOPT_DIALECT_MEM_UTILS_LOOPHINTS_H
