//===- Transform.cpp - Change a module of LLVM IR in MLIR -----------------===//

#include "Translations.h"
#include "UnchangedBodies.h"
#include "memopt/Support/DeepStack.h"
#include "memopt/Target/LLVMIR.h"
#include "memopt/Utils/NestingLimits.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/ScopeExit.h"

using namespace mlir;
using namespace memopt::detail;

using memopt::TransformResult;

static TransformResult
transformInPlace(llvm::Module &module, MLIRContext *context,
                 function_ref<LogicalResult(ModuleOp)> transform) {
  if (failed(checkLimits(
          module,
          FileLineColLoc::get(context, module.getModuleIdentifier(), 0, 0))))
    return TransformResult::Untouched;
  nameUnnamed(module);
  llvm::scope_exit restore([&] { restoreUnnamed(module); });
  Remainder remainder(module);
  remainder.keepsBodies = true;
  OwningOpRef<ModuleOp> view = importView(remainder, context, Process::Host);
  if (!view)
    return TransformResult::Untouched;
  UnchangedBodies unchanged(*view, module);
  if (failed(transform(*view)))
    return TransformResult::Untouched;
  unchanged.leaveOut(*view, remainder);
  if (failed(verify(*view)))
    return TransformResult::Untouched;
  FailureOr<ExportedView> exported =
      exportView(*view, remainder, Process::Host);
  if (failed(exported) || failed(verifyBodies(*exported, view->getLoc())))
    return TransformResult::Untouched;
  return succeeded(mergeView(std::move(*exported), remainder, view->getLoc()))
             ? TransformResult::Done
             : TransformResult::Broken;
}

TransformResult
memopt::transformLLVMIR(llvm::Module &module, MLIRContext *context,
                        function_ref<LogicalResult(ModuleOp)> transform) {
  TransformResult result = TransformResult::Untouched;
  runOnDeepStack(
      [&] { result = transformInPlace(module, context, transform); });
  return result;
}
