//===- LLVMPasses.cpp - Our pipelines within LLVM's -----------------------===//
//
// Containers are lifted first, while their uses can still be told apart.
//
// `mem` runs after inlining and before vectorization. At a full link-time
// optimization it runs first, on the linked module. By then the linker has made
// internal each symbol that nothing outside can name, which is all that
// `whole-program` would say, and is also right for libraries.
//
//===----------------------------------------------------------------------===//

#include "memopt/Pipelines/LLVMPasses.h"

#include "ContainerPasses.h"
#include "RunInMLIR.h"
#include "UnswitchSlots.h"
#include "memopt/Instrumentation/Instrument.h"
#include "memopt/Pipelines/MemPipelines.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"

using namespace llvm;

namespace {
/// Runs a pipeline that takes and leaves the LLVM dialect.
struct MLIRPipelinePass : PassInfoMixin<MLIRPipelinePass> {
  MLIRPipelinePass(StringRef pipeline, void (*build)(mlir::OpPassManager &),
                   DiagnosticSeverity onFailure)
      : pipeline(pipeline), build(build), onFailure(onFailure) {}

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    bool hasChanged =
        !all_of(module, [](Function &each) { return each.empty(); }) &&
        memopt::detail::runInMLIR(
            module, pipeline, onFailure, [&](mlir::ModuleOp view) {
              return memopt::detail::runPipeline(view, build);
            });
    return hasChanged ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  void printPipeline(raw_ostream &stream, function_ref<StringRef(StringRef)>) {
    stream << pipeline;
  }

  StringRef pipeline;
  void (*build)(mlir::OpPassManager &);
  DiagnosticSeverity onFailure;
};
} // namespace

static constexpr StringLiteral kMemOptimize = "mem-optimize";

/// Whether `function` has anything that our passes look at. If no function has,
/// the module need not go through MLIR.
static bool mayGain(Function &function) {
  return !function.hasOptNone() &&
         any_of(instructions(function), [](Instruction &instruction) {
           return instruction.mayReadOrWriteMemory() ||
                  isa<AllocaInst, CallBase>(instruction);
         });
}

namespace {
/// Has a name of its own, for `-opt-bisect-limit` and `-opt-disable`.
struct MemOptimizePass : MLIRPipelinePass {
  MemOptimizePass()
      : MLIRPipelinePass(
            kMemOptimize,
            [](mlir::OpPassManager &pm) {
              memopt::buildMemOptimizePipeline(pm, {});
            },
            DS_Warning) {}
  static StringRef name() { return kMemOptimize; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    return any_of(module, mayGain) ? MLIRPipelinePass::run(module, analyses)
                                   : PreservedAnalyses::all();
  }
};
} // namespace

static void addMemOptimize(ModulePassManager &passes) {
  passes.addPass(MemOptimizePass());
  // It marks small calls that it has made direct.
  passes.addPass(AlwaysInlinerPass());
  passes.addPass(
      createModuleToFunctionPassAdaptor(memopt::detail::UnswitchSlotsPass()));
}

static constexpr StringLiteral kMemInstrument = "mem-instrument";

/// What `mem-cc -fmem-instrument` passes on.
static cl::opt<bool>
    checksAnalyses("memopt-instrument", cl::Hidden,
                   cl::desc("Run mem-instrument in the place of mem-optimize"));

static void addMemInstrument(ModulePassManager &passes) {
  passes.addPass(MLIRPipelinePass(
      kMemInstrument,
      [](mlir::OpPassManager &pm) {
        pm.addPass(memopt::createMemInstrumentPass());
      },
      DS_Error));
}

void memopt::registerLLVMPasses(PassBuilder &builder) {
  auto addIfOptimizing = [](ModulePassManager &passes, OptimizationLevel level,
                            auto...) {
    if (checksAnalyses)
      addMemInstrument(passes);
    else if (level != OptimizationLevel::O0)
      addMemOptimize(passes);
  };
  using detail::LiftPass;
  LiftPass lift;
  if (PassInstrumentationCallbacks *callbacks =
          builder.getPassInstrumentationCallbacks())
    callbacks->registerShouldRunOptionalPassCallback(
        [toSkip = lift.toSkip](StringRef name, const Any &) {
          return name != *toSkip || std::exchange(*toSkip, {}).empty();
        });
  builder.registerPipelineStartEPCallback(
      [lift](ModulePassManager &passes, OptimizationLevel level) {
        if (level != OptimizationLevel::O0)
          passes.addPass(LiftPass(lift));
      });
  builder.registerOptimizerEarlyEPCallback(addIfOptimizing);
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [=](ModulePassManager &passes, OptimizationLevel level) {
        passes.addPass(detail::ChooseNodesPass());
        addIfOptimizing(passes, level);
      });
  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (name == kMemOptimize)
          addMemOptimize(passes);
        else if (name == kMemInstrument)
          addMemInstrument(passes);
        else if (name == LiftPass::name())
          passes.addPass(LiftPass());
        else if (name == detail::ChooseNodesPass::name())
          passes.addPass(detail::ChooseNodesPass());
        else
          return false;
        return true;
      });
  builder.registerPipelineParsingCallback(
      [](StringRef name, FunctionPassManager &passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (name != detail::UnswitchSlotsPass::name())
          return false;
        passes.addPass(detail::UnswitchSlotsPass());
        return true;
      });
}
