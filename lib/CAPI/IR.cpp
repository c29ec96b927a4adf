//===- IR.cpp - What bindings need beyond mlir-c/IR.h ---------------------===//

#include "memopt-c/IR.h"

#include "memopt/Analysis/PointsTo/SourceNames.h"
#include "memopt/Support/CrashRecovery.h"
#include "memopt/Support/DeepStack.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

bool memoptRunGuarded(MlirContext context, void (*job)(void *),
                      void *userData) {
  std::optional<std::string> cause;
  memopt::detail::runOnDeepStack(
      [&] { cause = memopt::detail::runRecovering([&] { job(userData); }); });
  if (cause)
    emitError(UnknownLoc::get(unwrap(context)),
              cause->empty() ? "the compiler crashed on this input" : *cause);
  return !cause;
}

void memoptContextOmitOpsInDiagnostics(MlirContext context) {
  unwrap(context)->printOpOnDiagnostic(false);
}

MlirLocation memoptLocationFindFile(MlirLocation location) {
  auto place = unwrap(location)->findInstanceOf<FileLineColLoc>();
  return place ? wrap(Location(place)) : MlirLocation{nullptr};
}

bool memoptOperationVerify(MlirOperation op) {
  SmallVector<Operation *> around;
  for (Operation *each = unwrap(op); each->getParentOp();)
    around.push_back(each = each->getParentOp());
  auto checkScopes = [](Operation *user) {
    for (OpOperand &use : user->getOpOperands()) {
      if (use.get().getParentRegion()->isAncestor(user->getParentRegion()))
        continue;
      InFlightDiagnostic error = emitError(user->getLoc());
      error << "operand #" << use.getOperandNumber() << " of '"
            << user->getName()
            << "' is defined in a region that does not hold it";
      error.attachNote(use.get().getLoc()) << "operand defined here";
      return WalkResult::interrupt();
    }
    return WalkResult::advance();
  };
  for (Operation *holder : llvm::reverse(around))
    if (checkScopes(holder).wasInterrupted() ||
        failed(holder->getName().verifyInvariants(holder)))
      return false;
  return !unwrap(op)->walk(checkScopes).wasInterrupted() &&
         succeeded(verify(unwrap(op)));
}

bool memoptOperationIsFunction(MlirOperation op) {
  return isa<FunctionOpInterface>(unwrap(op));
}

bool memoptOperationIsIsolatedFromAbove(MlirOperation op) {
  return unwrap(op)->hasTrait<OpTrait::IsIsolatedFromAbove>();
}

namespace {
struct ErasureListener : RewriterBase::Listener {
  void notifyOperationErased(Operation *op) override {
    hasHeard = true;
    erasingOp(wrap(op), userData);
  }
  void notifyBlockErased(Block *block) override {
    hasHeard = true;
    erasingBlock(wrap(block), userData);
  }
  void notifyOperationModified(Operation *) override { hasHeard = true; }
  void notifyOperationInserted(Operation *, OpBuilder::InsertPoint) override {
    hasHeard = true;
  }

  void (*erasingOp)(MlirOperation, void *) = nullptr;
  void (*erasingBlock)(MlirBlock, void *) = nullptr;
  void *userData = nullptr;
  /// The driver's own flag leaves out the constants that it merges.
  bool hasHeard = false;
};
} // namespace

bool memoptOperationFoldGreedily(MlirOperation op,
                                 void (*erasingOp)(MlirOperation, void *),
                                 void (*erasingBlock)(MlirBlock, void *),
                                 void *userData) {
  ErasureListener listener;
  listener.erasingOp = erasingOp;
  listener.erasingBlock = erasingBlock;
  listener.userData = userData;
  GreedyRewriteConfig config;
  // Simplifying regions erases block arguments without telling a listener.
  config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled)
      .setListener(&listener);
  bool hasChanged = false;
  // The IR is valid whether or not the folds have converged.
  (void)applyPatternsGreedily(unwrap(op), FrozenRewritePatternSet(), config,
                              &hasChanged);
  return hasChanged || listener.hasHeard;
}

MlirOperation memoptRegionGetParentOperation(MlirRegion region) {
  return wrap(unwrap(region)->getParentOp());
}

void memoptValuePrintVariableName(MlirValue value, MlirStringCallback callback,
                                  void *userData) {
  mlir::detail::CallbackOstream stream(callback, userData);
  stream << memopt::getVariableName(unwrap(value));
}

void memoptBlockPrintWithState(MlirBlock block, MlirAsmState state,
                               MlirStringCallback callback, void *userData) {
  mlir::detail::CallbackOstream stream(callback, userData);
  unwrap(block)->print(stream, *unwrap(state));
}

void memoptBlockPrintAsOperand(MlirBlock block, MlirAsmState state,
                               MlirStringCallback callback, void *userData) {
  mlir::detail::CallbackOstream stream(callback, userData);
  unwrap(block)->printAsOperand(stream, *unwrap(state));
}

bool memoptAttributeHasDebugInfo(MlirAttribute attribute) {
  return unwrap(attribute)
      .walk([](LLVM::DINodeAttr) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

void memoptAttributePrintWithState(MlirAttribute attribute, MlirAsmState state,
                                   MlirStringCallback callback,
                                   void *userData) {
  mlir::detail::CallbackOstream stream(callback, userData);
  unwrap(attribute).print(stream, *unwrap(state));
}
