//===- MemPipelines.cpp - The pipelines of the mem dialect ----------------===//

#include "memopt/Pipelines/MemPipelines.h"

#include "memopt/Conversion/FromMem/FromMem.h"
#include "memopt/Conversion/ToMem/ToMem.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace memopt;

/// The options of a pass that has those of the pipeline.
template <typename PassOptions>
static PassOptions handOn(const MemOptimizeOptions &options) {
  PassOptions own;
  own.wholeProgram = options.wholeProgram;
  own.entryPoints.assign(options.entryPoints.begin(),
                         options.entryPoints.end());
  return own;
}

void memopt::buildMemOptimizePipeline(OpPassManager &pm,
                                      const MemOptimizeOptions &options) {
  using namespace mem;
  pm.addPass(createWeighGrowthPass());
  pm.addPass(createPrivatizePass(handOn<PrivatizePassOptions>(options)));
  // These three share one points-to analysis.
  pm.addPass(
      createSimplifyFieldsPass(handOn<SimplifyFieldsPassOptions>(options)));
  pm.addPass(
      createMarkSafeLoadsPass(handOn<MarkSafeLoadsPassOptions>(options)));
  pm.addPass(createConvertToMem(handOn<ConvertToMemOptions>(options)));
  pm.addPass(createSimplifyPass());
  pm.addPass(createMarkParallelLoopsPass());
  pm.addPass(createConvertFromMem());
  // These four share another.
  pm.addPass(createAnnotatePass(handOn<AnnotatePassOptions>(options)));
  pm.addPass(
      createSimplifyWritesPass(handOn<SimplifyWritesPassOptions>(options)));
  pm.addPass(
      createSimplifyCallsPass(handOn<SimplifyCallsPassOptions>(options)));
  pm.addPass(
      createSimplifyBuffersPass(handOn<SimplifyBuffersPassOptions>(options)));
}

void memopt::registerMemPipelines() {
  PassPipelineRegistration<MemOptimizeOptions>(
      "mem-optimize", "Remove needless loads, stores, copies and allocations",
      buildMemOptimizePipeline);
  PassPipelineRegistration<MemOptimizeOptions>(
      "mem-simplify-objects",
      "Run mem-simplify-fields and then mem-simplify-calls",
      [](OpPassManager &pm, const MemOptimizeOptions &options) {
        pm.addPass(mem::createSimplifyFieldsPass(
            handOn<mem::SimplifyFieldsPassOptions>(options)));
        pm.addPass(mem::createSimplifyCallsPass(
            handOn<mem::SimplifyCallsPassOptions>(options)));
      });
}
