//===- MemPipelines.h - The pipeline of the mem dialect ---------*- C++ -*-===//

#ifndef MEMOPT_PIPELINES_MEMPIPELINES_H
#define MEMOPT_PIPELINES_MEMPIPELINES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassOptions.h"
#include "llvm/Support/JSON.h"

namespace memopt {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Pipelines/MemPipelines.h.inc"

struct MemOptimizeOptions : mlir::PassPipelineOptions<MemOptimizeOptions> {
  Option<bool> wholeProgram{
      *this, "whole-program",
      llvm::cl::desc("Assume that outside code names nothing but main")};
  ListOption<std::string> entryPoints{
      *this, "entry-points",
      llvm::cl::desc(
          "Assume that outside code names no other symbols than these")};
};

/// Adds `--mem-optimize` to `pm`, which runs on modules.
void buildMemOptimizePipeline(mlir::OpPassManager &pm,
                              const MemOptimizeOptions &options);

void registerMemPipelines();

/// What `--mem-stats` writes for the encoded functions of `module`.
llvm::json::Object getMemStats(mlir::ModuleOp module);

} // namespace memopt

#endif // MEMOPT_PIPELINES_MEMPIPELINES_H
