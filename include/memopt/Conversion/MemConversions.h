//===- MemConversions.h - Into and out of mem -------------------*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_MEMCONVERSIONS_H
#define MEMOPT_CONVERSION_MEMCONVERSIONS_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace memopt {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Conversion/MemConversions.h.inc"

/// What `--convert-llvm-to-mem` does. The mem dialect must be loaded.
mlir::LogicalResult
convertLLVMToMem(mlir::ModuleOp module,
                 const ConvertLLVMToMemOptions &options = {});

/// What `--convert-mem-to-llvm` does. After an error, every function is still
/// encoded.
mlir::LogicalResult convertMemToLLVM(mlir::ModuleOp module);

} // namespace memopt

#endif // MEMOPT_CONVERSION_MEMCONVERSIONS_H
