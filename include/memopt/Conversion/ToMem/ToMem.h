//===- ToMem.h - From the LLVM dialect to mem -------------------*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_TOMEM_TOMEM_H
#define MEMOPT_CONVERSION_TOMEM_TOMEM_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace memopt {
class ModRefAnalysis;

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Conversion/ToMem/Passes.h.inc"

/// What `--convert-to-mem` does. The mem dialect must be loaded.
mlir::LogicalResult convertToMem(mlir::ModuleOp module,
                                 const ConvertToMemOptions &options = {});

/// What `--convert-llvm-to-mem` does. The mem dialect must be loaded.
mlir::LogicalResult
convertLLVMToMem(mlir::ModuleOp module,
                 const ConvertLLVMToMemOptions &options = {});
/// The same, with an analysis of `module`.
mlir::LogicalResult convertLLVMToMem(mlir::ModuleOp module,
                                     const ConvertLLVMToMemOptions &options,
                                     const ModRefAnalysis &modRef);

} // namespace memopt

#endif // MEMOPT_CONVERSION_TOMEM_TOMEM_H
