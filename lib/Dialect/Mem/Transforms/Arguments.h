//===- Arguments.h - Merges that merge nothing ------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_ARGUMENTS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_ARGUMENTS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt::mem::detail {

/// Replaces each block argument that `filter` picks and that always has one
/// value, or the value of another argument of its block. Returns whether any.
bool removeRedundantArguments(mlir::LLVM::LLVMFuncOp function,
                              llvm::function_ref<bool(mlir::Value)> filter);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_ARGUMENTS_H
