//===- Files.h - Modules from bytes, and to bytes ---------------*- C++ -*-===//
//
// Each function reports its errors as diagnostics.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_EMBEDDING_FILES_H
#define MEMOPT_LIB_EMBEDDING_FILES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace memopt::detail {

/// Every dialect and pass of `mem-opt`.
const mlir::DialectRegistry &getFullRegistry();

/// Reads MLIR or LLVM IR, as text or binary.
mlir::OwningOpRef<mlir::ModuleOp> readModule(llvm::StringRef contents,
                                             llvm::StringRef name,
                                             mlir::MLIRContext *context);

/// Reads what clang writes with its passes turned off, and runs SROA on it.
mlir::OwningOpRef<mlir::ModuleOp> readFrontEndIR(llvm::StringRef bitcode,
                                                 llvm::StringRef name,
                                                 mlir::MLIRContext *context);

/// Runs passes that are written as for `--pass-pipeline`, with or without the
/// `builtin.module(...)` around them.
mlir::LogicalResult runPipeline(mlir::ModuleOp module,
                                llvm::StringRef pipeline);

} // namespace memopt::detail

#endif // MEMOPT_LIB_EMBEDDING_FILES_H
