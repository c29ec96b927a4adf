//===- Passes.h - Structured control flow, and loops ------------*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_STRUCTURIZE_PASSES_H
#define MEMOPT_CONVERSION_STRUCTURIZE_PASSES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace memopt {
class AliasQueries;
} // namespace memopt

namespace memopt::mem {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Conversion/Structurize/Passes.h.inc"

// What the passes of the same names do to one function with a body. The
// dialects that those passes depend on must be loaded.

void mergeReturns(mlir::LLVM::LLVMFuncOp function);
/// Fails, after an error, if the function uses a stale token.
mlir::LogicalResult structurize(mlir::LLVM::LLVMFuncOp function,
                                const AliasQueries &queries);
mlir::LogicalResult destructurize(mlir::LLVM::LLVMFuncOp function);

} // namespace memopt::mem

#endif // MEMOPT_CONVERSION_STRUCTURIZE_PASSES_H
