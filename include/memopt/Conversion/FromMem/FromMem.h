//===- FromMem.h - From mem to the LLVM dialect -----------------*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_FROMMEM_FROMMEM_H
#define MEMOPT_CONVERSION_FROMMEM_FROMMEM_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace memopt {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Conversion/FromMem/Passes.h.inc"

/// What `--convert-from-mem` does. After an error, every function is still
/// encoded.
mlir::LogicalResult convertMemToLLVM(mlir::ModuleOp module);

} // namespace memopt

#endif // MEMOPT_CONVERSION_FROMMEM_FROMMEM_H
