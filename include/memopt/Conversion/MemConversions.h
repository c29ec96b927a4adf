//===- MemConversions.h - Into and out of mem -------------------*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_MEMCONVERSIONS_H
#define MEMOPT_CONVERSION_MEMCONVERSIONS_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace memopt {
class ModRefAnalysis;

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Conversion/MemConversions.h.inc"

/// What `--convert-llvm-to-mem` does. The mem dialect must be loaded.
mlir::LogicalResult
convertLLVMToMem(mlir::ModuleOp module,
                 const ConvertLLVMToMemOptions &options = {});
/// The same, with an analysis of `module`. Since it was made, accesses may have
/// been erased and ops without effects added, but nothing else.
mlir::LogicalResult convertLLVMToMem(mlir::ModuleOp module,
                                     const ConvertLLVMToMemOptions &options,
                                     const ModRefAnalysis &modRef);

/// What `--convert-mem-to-llvm` does. After an error, every function is still
/// encoded.
mlir::LogicalResult convertMemToLLVM(mlir::ModuleOp module);

/// What `--mem-annotate` does. The mem dialect must be loaded.
void annotateForLLVM(mlir::ModuleOp module,
                     const MemAnnotatePassOptions &options = {});

} // namespace memopt

#endif // MEMOPT_CONVERSION_MEMCONVERSIONS_H
