//===- CollPipelines.cpp - The pipelines of the coll dialect --------------===//

#include "memopt/Pipelines/CollPipelines.h"

#include "memopt/Conversion/LLVMToColl/LLVMToColl.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "memopt/Dialect/Coll/Transforms/LoopPasses.h"
#include "memopt/Dialect/Coll/Transforms/Passes.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
using namespace memopt;

static void buildAround(OpPassManager &passes,
                        std::unique_ptr<Pass> conversion) {
  passes.addPass(createLowerAffinePass());
  passes.addPass(std::move(conversion));
  passes.addPass(createConvertMathToLLVMPass());
  passes.addPass(createFinalizeMemRefToLLVMConversionPass());
  passes.addPass(createConvertIndexToLLVMPass());
  passes.addPass(createArithToLLVMConversionPass());
  passes.addPass(createConvertControlFlowToLLVMPass());
  passes.addPass(createUBToLLVMConversionPass());
  passes.addPass(createReconcileUnrealizedCastsPass());
}

void coll::buildOptimizePipeline(OpPassManager &passes, bool hasChecks) {
  passes.addPass(createCollSimplify());
  passes.addPass(createCollDeadFields());
  passes.addPass(createCollSimplify());
  passes.addPass(createCollFuseFolds());
  passes.addPass(createCollDeadElements());
  // From here on the passes make code that the others would only find opaque.
  passes.addPass(createCollSplitFields());
  passes.addPass(createCollElideFields());
  passes.addPass(createCollSimplify());
  passes.addPass(createCollFoldKeys());
  passes.addPass(createCollEnumerate());
  passes.addPass(createCollSelect());
  passes.addPass(createCollSimplify());
  // These go by the implementations that were chosen.
  passes.addPass(createCollReserve());
  passes.addPass(createCollReuseStorage());
  passes.addPass(createCollDropChecks({.remarks = hasChecks}));
  passes.addPass(createCollHoistLookups());
  passes.addPass(createCollSimplify());
}

void coll::buildLowerPipeline(OpPassManager &passes,
                              const ConvertCollToLLVMOptions &options) {
  buildAround(passes, createConvertCollToLLVM(options));
}

void coll::registerCollPipelines() {
  PassPipelineRegistration<>(
      "coll-optimize", "Change how collections are stored and traversed",
      [](OpPassManager &passes) { coll::buildOptimizePipeline(passes); });
  registerPassPipeline(
      "coll-lower",
      "Lower coll, func, arith, scf and cf to the LLVM dialect, with the "
      "options "
      "of convert-coll-to-llvm",
      [](OpPassManager &passes, StringRef options,
         function_ref<LogicalResult(const Twine &)> onError) {
        std::unique_ptr<Pass> conversion = coll::createConvertCollToLLVM();
        if (failed(conversion->initializeOptions(options, onError)))
          return failure();
        buildAround(passes, std::move(conversion));
        return success();
      },
      [](function_ref<void(const mlir::detail::PassOptions &)>) {});
}
