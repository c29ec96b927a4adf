//===- RunInMLIR.h - Run MLIR passes on an LLVM module ----------*- C++ -*-===//

#ifndef MEMOPT_LIB_PIPELINES_RUNINMLIR_H
#define MEMOPT_LIB_PIPELINES_RUNINMLIR_H

#include "memopt/Containers/Summary.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/IR/DiagnosticInfo.h"

namespace memopt::detail {

/// Takes `module` through MLIR, where `transform` takes and leaves the LLVM
/// dialect. If that fails, the module stays as it is, and the result is false.
/// Errors are reported with the severity `onFailure`. Remarks name the
/// variables of `summary`.
bool runInMLIR(
    llvm::Module &module, llvm::StringRef pipeline,
    llvm::DiagnosticSeverity onFailure,
    llvm::function_ref<mlir::LogicalResult(mlir::ModuleOp)> transform,
    const containers::Summary *summary = nullptr);

/// Runs the passes that `build` adds, as a `transform` of the above.
mlir::LogicalResult
runPipeline(mlir::ModuleOp module,
            llvm::function_ref<void(mlir::OpPassManager &)> build);

} // namespace memopt::detail

#endif // MEMOPT_LIB_PIPELINES_RUNINMLIR_H
