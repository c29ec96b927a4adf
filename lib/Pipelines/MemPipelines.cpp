//===- MemPipelines.cpp - The pipeline of the mem dialect -----------------===//

#include "memopt/Pipelines/MemPipelines.h"

#include "Halves.h"
#include "memopt/Conversion/MemConversions.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Dialect/Mem/Structure/Passes.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

void memopt::buildMemOptimizePipeline(OpPassManager &pm,
                                      const MemOptimizeOptions &options) {
  pm.addPass(createConvertLLVMToMem({.wholeProgram = options.wholeProgram}));
  pm.addPass(mem::createSimplifyPass());
  pm.addPass(createConvertMemToLLVM());
  pm.addPass(createMemAnnotatePass({.wholeProgram = options.wholeProgram}));
}

void memopt::detail::registerMemDialects(DialectRegistry &registry) {
  registry.insert<mem::MemDialect, LLVM::LLVMDialect>();
}

void memopt::detail::registerMemPassesAndPipelines() {
  mem::registerMemPasses();
  mem::registerMemStructurePasses();
  registerMemConversionPasses();
  registerMemPipelinePasses();
  PassPipelineRegistration<MemOptimizeOptions>(
      "mem-optimize",
      "Remove needless loads, stores and allocations from the LLVM dialect",
      buildMemOptimizePipeline);
}
