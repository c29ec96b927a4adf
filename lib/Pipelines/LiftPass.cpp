//===- LiftPass.cpp - The pass that lifts containers ----------------------===//
//
// `--convert-llvm-to-coll` is a small pipeline of its own. It first takes the
// module through some of LLVM's passes, if those have not run yet, and then
// does the conversion.
//
//===----------------------------------------------------------------------===//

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

/// Returns true if a wrapper of the headers is still called.
static bool needsPreparation(ModuleOp module) {
  lift::Program program(module);
  if (!llvm::all_of(module.getOps(), [](Operation &op) {
        return isa<LLVM::LLVMDialect>(op.getDialect());
      }))
    return false;
  return llvm::any_of(program.getFunctions(), [&](LLVM::LLVMFuncOp function) {
    return function.getAlwaysInline() &&
           llvm::any_of(function.getOps<LLVM::CallOp>(), [](LLVM::CallOp call) {
             return call.getCallee() && findMember(*call.getCallee());
           });
  });
}

/// MLIR's own inliner and SROA give up on much of what clang emits.
static LogicalResult prepareInLLVM(ModuleOp module) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> exported = exportLLVMIR(module, context);
  if (!exported)
    return failure();
  detail::prepareForLifting(*exported);
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*exported, stream);
  OwningOpRef<ModuleOp> prepared = importLLVMIR(
      {bitcode, exported->getModuleIdentifier()}, module.getContext());
  if (!prepared)
    return failure();
  module.getBodyRegion().takeBody(prepared->getBodyRegion());
  module->setAttrs(prepared->getOperation()->getAttrDictionary());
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
    if (llvm::none_of(
            module.getOps<LLVM::LLVMFuncOp>(),
            [](LLVM::LLVMFuncOp each) { return findMember(each.getName()); }) ||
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
    if ((prepare && needsPreparation(module) &&
         failed(prepareInLLVM(module))) ||
        failed(detail::liftContainers(module, requireLift, raiseLoops)))
      signalPassFailure();
  }
};
} // namespace

} // namespace memopt::coll
