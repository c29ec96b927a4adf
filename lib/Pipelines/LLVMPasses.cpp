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
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/Instrumentation/InstrProfiling.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"

#include "memopt/Conversion/LLVMToColl/LLVMToColl.h"
#include "memopt/Instrumentation/Instrument.h"
#include "memopt/Pipelines/CollPipelines.h"
#include "memopt/Pipelines/LLVMRemarks.h"
#include "memopt/Pipelines/MemPipelines.h"
#include "memopt/Pipelines/Registration.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace {

/// Runs a pipeline that takes and leaves the LLVM dialect.
class MLIRPipelinePass : public PassInfoMixin<MLIRPipelinePass> {
public:
  using Builder = void (*)(mlir::OpPassManager &);

  /// If the pipeline fails, the module stays as it is, and a diagnostic of
  /// severity `onFailure` says why.
  MLIRPipelinePass(StringRef pipeline, Builder build,
                   DiagnosticSeverity onFailure)
      : pipeline(pipeline), build(build), onFailure(onFailure) {}

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &);
  void printPipeline(raw_ostream &stream, function_ref<StringRef(StringRef)>) {
    stream << pipeline;
  }

private:
  LogicalResult runPipeline(mlir::ModuleOp module) const;

  StringRef pipeline;
  Builder build;
  DiagnosticSeverity onFailure;
};

} // namespace

LogicalResult MLIRPipelinePass::runPipeline(mlir::ModuleOp module) const {
  mlir::PassManager passes(module.getContext());
  build(passes);
  // Once, at the end, is enough to keep a fault of ours out of the program.
  passes.enableVerifier(false);
  return success(succeeded(passes.run(module)) &&
                 succeeded(mlir::verify(module)));
}

static std::string describe(mlir::Diagnostic &diag) {
  auto place = diag.getLocation()->findInstanceOf<mlir::FileLineColLoc>();
  if (!place || !place.getLine())
    return diag.str();
  return formatv("{0}:{1}:{2}: {3}", place.getFilename().getValue(),
                 place.getLine(), place.getColumn(), diag.str());
}

PreservedAnalyses MLIRPipelinePass::run(Module &module,
                                        ModuleAnalysisManager &) {
  if (all_of(module, [](Function &each) { return each.empty(); }))
    return PreservedAnalyses::all();

  mlir::DialectRegistry registry;
  memopt::registerAll(registry);
  memopt::registerLLVMIRTranslations(registry);
  // The build decides how many things run at once.
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  memopt::detail::forwardRemarks(context, module);
  auto reportMissed = [&](mlir::Location loc, StringRef message) {
    memopt::detail::reportRemark(module, mlir::remark::RemarkKind::RemarkMissed,
                                 pipeline, "SetAside", loc, message);
  };
  SmallVector<std::string> errors;
  bool isReported = false;
  mlir::ScopedDiagnosticHandler listen(&context, [&](mlir::Diagnostic &diag) {
    if (diag.getSeverity() != mlir::DiagnosticSeverity::Error) {
      reportMissed(diag.getLocation(), diag.str());
    } else if (onFailure == DS_Error) {
      memopt::detail::reportError(module, diag.getLocation(), diag.str());
      isReported = true;
    } else {
      errors.push_back(describe(diag));
    }
  });

  bool hasStarted = false;
  memopt::TransformResult result =
      memopt::transformLLVMIR(module, &context, [&](mlir::ModuleOp view) {
        hasStarted = true;
        return runPipeline(view);
      });
  if (result == memopt::TransformResult::Done)
    return PreservedAnalyses::none();

  std::string message =
      formatv("{0} failed on '{1}': {2}", pipeline,
              module.getModuleIdentifier(), join(errors, "\n"));
  if (result == memopt::TransformResult::Broken)
    reportFatalInternalError(StringRef(message));
  if (isReported)
    return PreservedAnalyses::all();
  if (hasStarted || onFailure == DS_Error)
    module.getContext().diagnose(DiagnosticInfoGeneric(message, onFailure));
  else
    reportMissed(mlir::UnknownLoc::get(&context), message);
  return PreservedAnalyses::all();
}

static void buildCollPipeline(mlir::OpPassManager &passes) {
  memopt::coll::ConvertLLVMToCollOptions lifting;
  lifting.prepare = false;
  passes.addPass(memopt::coll::createConvertLLVMToColl(lifting));
  memopt::coll::buildOptimizePipeline(passes);
  // C and C++ leave a bad position undefined, and clean up for themselves.
  memopt::coll::ConvertCollToLLVMOptions options;
  options.checks = options.cleanups = options.remarks = false;
  memopt::coll::buildLowerPipeline(passes, options);
}

/// What `mem-cc` passes on for `-fprofile-generate` and `-fprofile-use`.
static cl::opt<std::string>
    generatedProfile("memopt-profile-generate", cl::Hidden,
                     cl::desc("Count the branches of code with containers "
                              "before it is lifted, into this file"));
static cl::opt<bool>
    countsAtomically("memopt-profile-atomic", cl::Hidden,
                     cl::desc("Update those counts atomically"));
static cl::opt<std::string>
    remappingPath("memopt-profile-remapping", cl::Hidden,
                  cl::desc("Match the names in a profile by this file"));
static cl::opt<std::string> profilePath(
    "memopt-profile-use", cl::Hidden,
    cl::desc("Apply this profile to code with containers before it is lifted"));

namespace {
/// Lifts containers, optimizes them, and lowers them again.
///
/// LLVM counts branches, and later applies the counts, after this pass. That is
/// too late to steer the choice of layouts, and another choice would make the
/// counts useless. So for a module with containers this pass runs LLVM's pass
/// itself, and has the pipeline skip it once.
struct LiftPass : PassInfoMixin<LiftPass> {
  /// The name of the pass to skip, which is shared with the callback that does
  /// so.
  std::shared_ptr<StringRef> toSkip = std::make_shared<StringRef>();

  template <typename PassT>
  void runEarly(PassT pass, Module &module, ModuleAnalysisManager &analyses) {
    analyses.invalidate(module, PreservedAnalyses::none());
    analyses.invalidate(module, pass.run(module, analyses));
    *toSkip = PassT::name();
  }

  static StringRef name() { return memopt::coll::detail::kLiftRemarks; }
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    using namespace memopt::coll::detail;
    if (!usesContainers(module))
      return PreservedAnalyses::all();
    prepareForLifting(module);
    if (generatedProfile.getNumOccurrences()) {
      runEarly(PGOInstrumentationGen(), module, analyses);
      // The counters must be made while each is still in its own function.
      InstrProfOptions options;
      options.InstrProfileOutput = generatedProfile;
      options.Atomic = countsAtomically;
      analyses.invalidate(
          module, InstrProfilingLoweringPass(options).run(module, analyses));
    } else if (!profilePath.empty()) {
      runEarly(PGOInstrumentationUse(profilePath, remappingPath), module,
               analyses);
    }
    bool isRequired = requiresLifting(module);
    if (canLowerFor(module))
      MLIRPipelinePass(kLiftRemarks, buildCollPipeline,
                       isRequired ? DS_Error : DS_Warning)
          .run(module, analyses);
    else if (isRequired)
      module.getContext().emitError(
          "containers are not lifted for this target");
    finishLifting(module);
    return PreservedAnalyses::none();
  }
  void printPipeline(raw_ostream &stream, function_ref<StringRef(StringRef)>) {
    stream << memopt::coll::detail::kLiftRemarks;
  }
};
} // namespace

static constexpr StringLiteral kMemOptimize = "mem-optimize";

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
};
} // namespace

static void addMemOptimize(ModulePassManager &passes) {
  passes.addPass(MemOptimizePass());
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
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(addIfOptimizing);
  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (name == kMemOptimize)
          addMemOptimize(passes);
        else if (name == kMemInstrument)
          addMemInstrument(passes);
        else if (name == coll::detail::kLiftRemarks)
          passes.addPass(LiftPass());
        else
          return false;
        return true;
      });
}
