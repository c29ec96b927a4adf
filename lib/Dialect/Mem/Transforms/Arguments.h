//===- Arguments.h - Merges that merge nothing ------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_ARGUMENTS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_ARGUMENTS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt::mem::detail {

/// Replaces each block argument that `filter` picks and that always has one
/// value, or the value of another argument of its block. Returns whether any.
bool removeRedundantArguments(mlir::LLVM::LLVMFuncOp function,
                              llvm::function_ref<bool(mlir::Value)> filter);

/// The inputs that an `scf` op or its terminator passes `use` to.
llvm::SmallVector<mlir::Value, 2> getRegionReceivers(mlir::OpOperand &use);

/// Erases the results and region arguments of the `scf` op `op` that are dead,
/// with the operands for them. Where those share an operand, both must be. They
/// may have no uses but as operands that go too.
void eraseRegionInputs(mlir::Operation *op,
                       llvm::function_ref<bool(mlir::Value)> isDead);

/// Replaces the results and region arguments of the `scf` op `op` that `filter`
/// picks and that always have one value. Returns whether any.
bool removeRedundantRegionInputs(mlir::Operation *op,
                                 llvm::function_ref<bool(mlir::Value)> filter);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_ARGUMENTS_H
