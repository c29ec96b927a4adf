//===- RunInMLIR.cpp - Run MLIR passes on an LLVM module ------------------===//

#include "RunInMLIR.h"

#include "memopt/Pipelines/LLVMRemarks.h"
#include "memopt/Target/LLVMIR.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

LogicalResult
memopt::detail::runPipeline(mlir::ModuleOp module,
                            function_ref<void(mlir::OpPassManager &)> build) {
  mlir::PassManager passes(module.getContext());
  build(passes);
  // `transformLLVMIR` verifies the result, which is enough to keep a fault of
  // ours out of the program.
  passes.enableVerifier(false);
  return passes.run(module);
}

static std::string describe(mlir::Diagnostic &diag) {
  auto place = diag.getLocation()->findInstanceOf<mlir::FileLineColLoc>();
  if (!place || !place.getLine())
    return diag.str();
  return formatv("{0}:{1}:{2}: {3}", place.getFilename().getValue(),
                 place.getLine(), place.getColumn(), diag.str());
}

bool memopt::detail::runInMLIR(
    Module &module, StringRef pipeline, DiagnosticSeverity onFailure,
    function_ref<LogicalResult(mlir::ModuleOp)> transform,
    const containers::Summary *summary) {
  TimeTraceScope timer("RunInMLIR", pipeline);
  // Each pass loads the dialects that it needs. `registerAll` would link those
  // that LLVM IR never leads to into the plugin, which each compile loads.
  mlir::DialectRegistry registry;
  mlir::func::registerInlinerExtension(registry);
  memopt::registerLLVMIRTranslations(registry);
  // The build decides how many things run at once.
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  memopt::detail::forwardRemarks(context, module, summary);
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
        return transform(view);
      });
  if (result == memopt::TransformResult::Done)
    return true;

  std::string message =
      formatv("{0} failed on '{1}': {2}", pipeline,
              module.getModuleIdentifier(), join(errors, "\n"));
  if (result == memopt::TransformResult::Broken)
    reportFatalInternalError(StringRef(message));
  // A transform that fails without an error has only changed its mind.
  if (isReported || (hasStarted && errors.empty()))
    return false;
  if (hasStarted || onFailure == DS_Error)
    module.getContext().diagnose(DiagnosticInfoGeneric(message, onFailure));
  else
    reportMissed(mlir::UnknownLoc::get(&context), message);
  return false;
}
