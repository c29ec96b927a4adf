//===- FunctionCopies.h - Internal copies of functions ----------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_MEM_UTILS_FUNCTIONCOPIES_H
#define MEMOPT_DIALECT_MEM_UTILS_FUNCTIONCOPIES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/IRMapping.h"

namespace memopt::mem::detail {

/// Why the body of `function` cannot exist twice, as a relative clause, or
/// null.
const char *findObstacleToClone(mlir::LLVM::LLVMFuncOp function);

/// The number of ops in `function`, without constants and debug info.
unsigned countOps(mlir::LLVM::LLVMFuncOp function);

/// Gives `copy` the LLVM attributes in the `passthrough` list of `original`,
/// and has the export give it debug info. Unless it `keepsPromises`, those
/// attributes are left out that say what the function does.
void markAsCopy(mlir::Operation *copy, mlir::LLVM::LLVMFuncOp original,
                bool keepsPromises);

/// Hides a function or a global from all other files.
template <typename SymbolT>
void makeInternal(SymbolT symbol) {
  symbol.setLinkage(mlir::LLVM::Linkage::Internal);
  symbol.setVisibility_(mlir::LLVM::Visibility::Default);
  symbol.setDsoLocal(true);
  symbol.removeComdatAttr();
}

/// Adds an internal copy of `function` to `symbols`, with `suffix` on its name.
mlir::LLVM::LLVMFuncOp cloneAsInternal(mlir::LLVM::LLVMFuncOp function,
                                       llvm::StringRef suffix,
                                       bool keepsPromises,
                                       mlir::SymbolTable &symbols,
                                       mlir::IRMapping &mapping);

} // namespace memopt::mem::detail

#endif // MEMOPT_DIALECT_MEM_UTILS_FUNCTIONCOPIES_H
