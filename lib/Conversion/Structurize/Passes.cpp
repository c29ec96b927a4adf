//===- Passes.cpp - Change the form of each function of a module ----------===//

#include "memopt/Conversion/Structurize/Passes.h"

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/Threading.h"

namespace memopt::mem {
#define GEN_PASS_DEF_MERGERETURNSPASS
#define GEN_PASS_DEF_STRUCTURIZEPASS
#define GEN_PASS_DEF_DESTRUCTURIZEPASS
#include "memopt/Conversion/Structurize/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;
using LLVM::LLVMFuncOp;

/// Visits every function, so that the errors do not depend on timing.
static LogicalResult changeAll(Pass &pass, ModuleOp module,
                               function_ref<LogicalResult(LLVMFuncOp)> change) {
  mem::PhaseTimer timer(module.getContext(), pass.getArgument());
  std::atomic<bool> hasFailed = false;
  parallelForEach(module.getContext(),
                  llvm::to_vector(module.getOps<LLVMFuncOp>()),
                  [&](LLVMFuncOp function) {
                    if (!function.isExternal() && failed(change(function)))
                      hasFailed = true;
                  });
  return failure(hasFailed);
}

namespace {

struct MergeReturnsPass
    : memopt::ModulePass<mem::impl::MergeReturnsPassBase<MergeReturnsPass>> {
  void runOnModule(ModuleOp module) override {
    (void)changeAll(*this, module, [](LLVMFuncOp function) {
      mem::mergeReturns(function);
      return success();
    });
  }
};

struct StructurizePass
    : memopt::ModulePass<mem::impl::StructurizePassBase<StructurizePass>> {
  void runOnModule(ModuleOp module) override {
    const auto &queries = getModuleAnalysis<AliasQueries>();
    if (failed(changeAll(*this, module, [&](LLVMFuncOp function) {
          return mem::structurize(function, queries);
        })))
      signalPassFailure();
  }
};

struct DestructurizePass
    : memopt::ModulePass<mem::impl::DestructurizePassBase<DestructurizePass>> {
  void runOnModule(ModuleOp module) override {
    if (failed(changeAll(*this, module, mem::destructurize)))
      signalPassFailure();
  }
};

} // namespace
