//===- MemPipelines.cpp - The pipelines of the mem dialect ----------------===//

#include "memopt/Pipelines/MemPipelines.h"

#include "memopt/Conversion/FromMem/FromMem.h"
#include "memopt/Conversion/ToMem/ToMem.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace memopt;

void memopt::buildMemOptimizePipeline(OpPassManager &pm,
                                      const MemOptimizeOptions &options) {
  bool isWhole = options.wholeProgram;
  // These three share one points-to analysis.
  pm.addPass(mem::createSimplifyFieldsPass({isWhole}));
  pm.addPass(mem::createMarkSafeLoadsPass({isWhole}));
  pm.addPass(createConvertLLVMToMem({.wholeProgram = isWhole}));

  pm.addPass(mem::createSimplifyPass());
  pm.addPass(mem::createMarkParallelLoopsPass());
  pm.addPass(createConvertMemToLLVM());

  // These two share another.
  pm.addPass(mem::createAnnotatePass({isWhole}));
  pm.addPass(mem::createSimplifyCallsPass({isWhole}));
}

void memopt::registerMemPipelines() {
  PassPipelineRegistration<MemOptimizeOptions>(
      "mem-optimize",
      "Remove needless loads, stores and allocations from the LLVM dialect",
      buildMemOptimizePipeline);
  PassPipelineRegistration<MemOptimizeOptions>(
      "mem-simplify-objects",
      "Run mem-simplify-fields and then mem-simplify-calls",
      [](OpPassManager &pm, const MemOptimizeOptions &options) {
        pm.addPass(mem::createSimplifyFieldsPass({options.wholeProgram}));
        pm.addPass(mem::createSimplifyCallsPass({options.wholeProgram}));
      });
}
