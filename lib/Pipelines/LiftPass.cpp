//===- LiftPass.cpp - The pass that lifts containers ----------------------===//
//
// `--convert-llvm-to-coll` is a small pipeline of its own. It first takes the
// module through some of LLVM's passes, if those have not run yet, and then
// does the conversion.
//
//===----------------------------------------------------------------------===//

#include "memopt/Containers/ModuleSummary.h"
#include "memopt/Containers/NodeTables.h"
#include "memopt/Conversion/LLVMToColl/Analysis/MemberCalls.h"
#include "memopt/Conversion/LLVMToColl/LLVMToColl.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "memopt/Pipelines/CollPipelines.h"
#include "memopt/RuntimeLibrary/Bitcode.h"
#include "memopt/Target/LLVMIR.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_CONVERTLLVMTOCOLL
#include "memopt/Pipelines/CollPipelines.h.inc"

using lift::findMember;

static bool hasSummary(ModuleOp module) {
  return llvm::any_of(
      module.getOps<LLVM::GlobalOp>(), [](LLVM::GlobalOp global) {
        return global.getName().contains(containers::kSummaryName);
      });
}

/// Returns true if the module is as the front end has left it.
static bool needsPreparation(ModuleOp module) {
  lift::Program program(module);
  if (!llvm::all_of(module.getOps(), [](Operation &op) {
        return isa<LLVM::LLVMDialect>(op.getDialect());
      }))
    return false;
  return hasSummary(module) ||
         llvm::any_of(program.getFunctions(), [&](LLVM::LLVMFuncOp function) {
           return function.getAlwaysInline() &&
                  llvm::any_of(function.getOps<LLVM::CallOp>(),
                               [](LLVM::CallOp call) {
                                 return call.getCallee() &&
                                        findMember(*call.getCallee());
                               });
         });
}

static OwningOpRef<ModuleOp> importAgain(const llvm::Module &module,
                                         MLIRContext *context) {
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return importLLVMIR({bitcode, module.getModuleIdentifier()}, context);
}

static LogicalResult emitReports(ModuleOp module,
                                 ArrayRef<containers::Report> reports) {
  bool hasFailed = false;
  for (const containers::Report &report : reports) {
    if (report.category != detail::kLiftRemarks)
      continue;
    Reporter reporter{detail::kLiftRemarks};
    Reporter::Site site(
        module, FileLineColLoc::get(module.getContext(), report.place.file,
                                    report.place.line, report.place.column));
    hasFailed |= report.kind == containers::Report::Error;
    if (report.kind == containers::Report::Error)
      emitError(site.loc, report.message);
    else if (report.kind == containers::Report::Passed)
      reporter.passed(site, "Lifted", Twine(report.message));
    else
      reporter.missed(site, "NotLifted", Twine(report.message));
  }
  return failure(hasFailed);
}

/// MLIR's own inliner and SROA give up on much of what clang emits, so this
/// prepares the module in LLVM.
static LogicalResult prepareAndLift(ModuleOp module, bool isRequired,
                                    bool raiseLoops) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> exported = exportLLVMIR(module, context);
  if (!exported)
    return failure();
  OwningOpRef<ModuleOp> lifted;
  auto lift = [&](llvm::Module &prepared, detail::Trial &trial) {
    lifted = importAgain(prepared, module.getContext());
    if (lifted &&
        failed(detail::liftContainers(*lifted, isRequired, raiseLoops, trial)))
      lifted = nullptr;
    return bool(lifted);
  };
  if (std::optional<containers::Summary> summary =
          containers::takeSummary(*exported)) {
    summary->mustLift |= isRequired;
    for (containers::TypeSummary &type : summary->types)
      type.nodeObstacle = "this pass only lifts";
    containers::redirectTables(*exported, *summary);
    detail::TrialResults results =
        detail::tryLifting(*exported, *summary, /*mayStop=*/true, lift);
    if (failed(emitReports(module,
                           containers::reportFile(*summary, results.outcomes))))
      return failure();
    containers::releaseThunks(*exported, *summary);
  }
  if (!lifted) {
    detail::prepareForLifting(*exported);
    if (detail::Trial none; !lift(*exported, none))
      return failure();
  }
  module.getBodyRegion().takeBody(lifted->getBodyRegion());
  module->setAttrs(lifted->getOperation()->getAttrDictionary());
  return success();
}

namespace {
struct ConvertLLVMToCollPass
    : ModulePass<impl::ConvertLLVMToCollBase<ConvertLLVMToCollPass>> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, cf::ControlFlowDialect, CollDialect,
                    DLTIDialect, func::FuncDialect, LLVM::LLVMDialect,
                    scf::SCFDialect>();
    registerLLVMIRTranslations(registry);
  }

  void runOnModule(ModuleOp module) override {
    if ((!hasSummary(module) &&
         llvm::none_of(module.getOps<LLVM::LLVMFuncOp>(),
                       [](LLVM::LLVMFuncOp each) {
                         return findMember(each.getName()) &&
                                !each.getName().starts_with(
                                    lift::kStandardPrefix);
                       })) ||
        !getReporter().mayRewrite(module))
      return;
    if (!fitsTarget(module, getRuntimeTarget()) ||
        llvm::endianness::native != llvm::endianness::little) {
      const char *message = "containers are not lifted for this target";
      if (!requireLift)
        return Reporter{detail::kLiftRemarks}.missed(module, "NotLifted",
                                                     message);
      emitError(module.getLoc(), message);
      return signalPassFailure();
    }
    detail::Trial none;
    if (failed(prepare && needsPreparation(module)
                   ? prepareAndLift(module, requireLift, raiseLoops)
                   : detail::liftContainers(module, requireLift, raiseLoops,
                                            none)))
      signalPassFailure();
  }
};
} // namespace

} // namespace memopt::coll
