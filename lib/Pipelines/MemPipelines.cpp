//===- MemPipelines.cpp - The pipeline of the mem dialect -----------------===//

#include "memopt/Pipelines/MemPipelines.h"

#include "Halves.h"
#include "memopt/Analysis/ModRef.h"
#include "memopt/Conversion/MemConversions.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Dialect/Mem/Structure/Passes.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Support/ModulePass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace memopt;

namespace {

/// The first half of `--mem-simplify-objects`, and `--convert-llvm-to-mem`. As
/// one pass they need the analyses only once.
struct StartPass : memopt::detail::ModulePass<
                       PassWrapper<StartPass, OperationPass<ModuleOp>>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StartPass)
  explicit StartPass(bool isWhole = false) { wholeProgram = isWhole; }
  StartPass(const StartPass &other) : ModulePass(other) {}

  StringRef getArgument() const override { return "mem-optimize-start"; }
  StringRef getDescription() const override {
    return "Internal: the first step of --mem-optimize";
  }
  StringRef getName() const override { return "MemOptimizeStart"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    createConvertLLVMToMem()->getDependentDialects(registry);
  }
  void runOnModule(ModuleOp module) override {
    bool isWhole = getVisit().isWholeProgram(wholeProgram);
    PointsToAnalysis pointsTo(module,
                              {.wholeProgram = isWhole, .explain = true});
    ModRefAnalysis modRef(module, pointsTo);
    mem::detail::startSimplifyingObjects(module, modRef);
    if (failed(convertLLVMToMem(module, {.wholeProgram = isWhole}, modRef)))
      signalPassFailure();
  }

  Option<bool> wholeProgram{*this, "whole-program"};
};

/// `--convert-mem-to-llvm`, and the second half. As one pass they are verified
/// only once.
struct FinishPass : memopt::detail::ModulePass<
                        PassWrapper<FinishPass, OperationPass<ModuleOp>>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FinishPass)

  StringRef getArgument() const override { return "mem-optimize-finish"; }
  StringRef getDescription() const override {
    return "Internal: a late step of --mem-optimize";
  }
  StringRef getName() const override { return "MemOptimizeFinish"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    createConvertMemToLLVM()->getDependentDialects(registry);
  }
  void runOnModule(ModuleOp module) override {
    if (failed(convertMemToLLVM(module)))
      return signalPassFailure();
    mem::detail::finishSimplifyingObjects(module);
  }
};

} // namespace

void memopt::buildMemOptimizePipeline(OpPassManager &pm,
                                      const MemOptimizeOptions &options) {
  pm.addPass(std::make_unique<StartPass>(options.wholeProgram));
  pm.addPass(mem::createSimplifyPass());
  pm.addPass(mem::createMarkParallelLoopsPass());
  pm.addPass(std::make_unique<FinishPass>());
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
  // A pipeline must parse as it prints.
  PassRegistration<StartPass>();
  PassRegistration<FinishPass>();
  PassPipelineRegistration<MemOptimizeOptions>(
      "mem-optimize",
      "Remove needless loads, stores and allocations from the LLVM dialect",
      buildMemOptimizePipeline);
}
