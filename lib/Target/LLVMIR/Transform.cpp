//===- Transform.cpp - Change a module of LLVM IR in MLIR -----------------===//

#include "Translations.h"
#include "memopt/Target/LLVMIR.h"
#include "llvm/ADT/ScopeExit.h"

using namespace mlir;
using namespace memopt::detail;

memopt::TransformResult
memopt::transformLLVMIR(llvm::Module &module, MLIRContext *context,
                        function_ref<LogicalResult(ModuleOp)> transform) {
  nameUnnamed(module);
  llvm::scope_exit restore([&] { restoreUnnamed(module); });
  Remainder remainder(module);
  OwningOpRef<ModuleOp> view = importView(remainder, context, Process::Host);
  if (!view || failed(transform(*view)))
    return TransformResult::Untouched;
  FailureOr<ExportedView> exported =
      exportView(*view, remainder, Process::Host);
  if (failed(exported))
    return TransformResult::Untouched;
  return succeeded(mergeView(std::move(*exported), remainder, view->getLoc()))
             ? TransformResult::Done
             : TransformResult::Broken;
}
