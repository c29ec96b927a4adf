//===- CollPipelines.h - The pipelines of the coll dialect ------*- C++ -*-===//

#ifndef MEMOPT_PIPELINES_COLLPIPELINES_H
#define MEMOPT_PIPELINES_COLLPIPELINES_H

#include "memopt/Conversion/CollToLLVM/CollToLLVM.h"
#include "mlir/Pass/PassManager.h"

namespace memopt::coll {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Pipelines/CollPipelines.h.inc"

/// Adds the passes of `--coll-optimize`, which change how a module's
/// collections are stored and traversed. `hasChecks` says whether the lowering
/// will check positions and keys.
void buildOptimizePipeline(mlir::OpPassManager &passes, bool hasChecks = true);

/// Adds the passes of `--coll-lower`, which take a module of `coll`, `func`,
/// `arith`, `scf`, `cf` and their like all the way to the LLVM dialect.
void buildLowerPipeline(mlir::OpPassManager &passes,
                        const ConvertCollToLLVMOptions &options = {});

void registerCollPipelines();

} // namespace memopt::coll

#endif // MEMOPT_PIPELINES_COLLPIPELINES_H
