//===- PipelineText.h - Run any pipeline of mem-opt's -----------*- C++ -*-===//

#ifndef MEMOPT_PIPELINES_PIPELINETEXT_H
#define MEMOPT_PIPELINES_PIPELINETEXT_H

#include "mlir/IR/BuiltinOps.h"

namespace memopt::detail {

/// Every dialect of `mem-opt`. The first call registers its passes too.
const mlir::DialectRegistry &getFullRegistry();

struct Remark {
  /// `passed`, `missed` or `analysis`.
  llvm::StringRef kind;
  std::string category, name, function, message;
  mlir::Location loc;
};

/// Runs passes that are written as for `--pass-pipeline`, with or without the
/// `builtin.module(...)` around them. Reports errors as diagnostics.
mlir::LogicalResult runPipeline(mlir::ModuleOp module, llvm::StringRef pipeline,
                                std::vector<Remark> &remarks);

} // namespace memopt::detail

#endif // MEMOPT_PIPELINES_PIPELINETEXT_H
