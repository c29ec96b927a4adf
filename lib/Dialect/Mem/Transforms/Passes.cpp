//===- Passes.cpp - Run each optimization on a module ---------------------===//

#include "memopt/Dialect/Mem/Transforms/Passes.h"

#include "memopt/Analysis/AliasQueries.h"
#include "mlir/IR/Threading.h"

namespace memopt::mem {
#define GEN_PASS_DEF_FORWARDLOADSPASS
#define GEN_PASS_DEF_ELIMINATEDEADSTORESPASS
#define GEN_PASS_DEF_ELIMINATEDEADALLOCATIONSPASS
#define GEN_PASS_DEF_ELIMINATEDEADLOADSPASS
#define GEN_PASS_DEF_PRUNETOKENSPASS
#define GEN_PASS_DEF_SIMPLIFYPASS
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;
using LLVM::LLVMFuncOp;

void mem::simplify(LLVMFuncOp function, const AliasQueries &queries) {
  forwardLoads(function, queries);
  // A dead load keeps stores alive, and a dead store keeps loads alive.
  eliminateDeadLoads(function);
  eliminateDeadStores(function, queries);
  eliminateDeadAllocations(function);
  eliminateDeadLoads(function);
  pruneTokens(function);
}

static bool mayOptimize(LLVMFuncOp function) {
  // A coroutine that is not yet split can move to another thread at any
  // suspend, where even the address of a thread-local changes.
  return !function.isOptimizeNone() &&
         !mem::hasLLVMAttribute(function, "presplitcoroutine");
}

static void run(Pass &pass, ModuleOp module,
                function_ref<void(LLVMFuncOp)> optimize) {
  mem::PhaseTimer timer(module.getContext(), pass.getArgument());
  parallelForEach(
      module.getContext(),
      llvm::filter_to_vector(mem::getEncodedFunctions(module), mayOptimize),
      optimize);
}

static void run(Pass &pass, ModuleOp module,
                void (&optimize)(LLVMFuncOp, const AliasQueries &)) {
  AliasQueries queries(module);
  run(pass, module, [&](LLVMFuncOp function) { optimize(function, queries); });
}

namespace {

struct ForwardLoadsPass : mem::impl::ForwardLoadsPassBase<ForwardLoadsPass> {
  void runOnOperation() override {
    run(*this, getOperation(), mem::forwardLoads);
  }
};

struct EliminateDeadStoresPass
    : mem::impl::EliminateDeadStoresPassBase<EliminateDeadStoresPass> {
  void runOnOperation() override {
    run(*this, getOperation(), mem::eliminateDeadStores);
  }
};

struct EliminateDeadAllocationsPass
    : mem::impl::EliminateDeadAllocationsPassBase<
          EliminateDeadAllocationsPass> {
  void runOnOperation() override {
    run(*this, getOperation(), mem::eliminateDeadAllocations);
  }
};

struct EliminateDeadLoadsPass
    : mem::impl::EliminateDeadLoadsPassBase<EliminateDeadLoadsPass> {
  void runOnOperation() override {
    run(*this, getOperation(), mem::eliminateDeadLoads);
  }
};

struct PruneTokensPass : mem::impl::PruneTokensPassBase<PruneTokensPass> {
  void runOnOperation() override {
    run(*this, getOperation(), mem::pruneTokens);
  }
};

struct SimplifyPass : mem::impl::SimplifyPassBase<SimplifyPass> {
  void runOnOperation() override { run(*this, getOperation(), mem::simplify); }
};

} // namespace
