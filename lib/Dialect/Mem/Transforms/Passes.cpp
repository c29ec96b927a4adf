//===- Passes.cpp - Run each optimization on a module ---------------------===//

#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Transforms/BlockArguments.h"

#include "memopt/Dialect/Mem/Utils/OpNames.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Threading.h"

namespace memopt::mem {
#define GEN_PASS_DEF_FORWARDLOADSPASS
#define GEN_PASS_DEF_HOISTLOADSPASS
#define GEN_PASS_DEF_PROMOTELOCATIONSPASS
#define GEN_PASS_DEF_ELIMINATEDEADSTORESPASS
#define GEN_PASS_DEF_ELIMINATEREDUNDANTSTORESPASS
#define GEN_PASS_DEF_ELIMINATEDEADALLOCATIONSPASS
#define GEN_PASS_DEF_ELIMINATEDEADLOADSPASS
#define GEN_PASS_DEF_PRUNETOKENSPASS
#define GEN_PASS_DEF_SIMPLIFYPASS
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;

void mem::pruneTokens(FunctionOpInterface function) {
  removeRedundantArguments(function, isToken);
}

void mem::simplify(FunctionOpInterface function, const AliasQueries &queries) {
  forwardLoads(function, queries);
  // A dead load keeps stores alive, and a dead store keeps loads alive.
  eliminateDeadLoads(function);
  eliminateDeadStores(function, queries);
  eliminateRedundantStores(function, queries);
  // Loads that have left a loop may be equal, and so may addresses made of
  // them.
  if (hoistLoads(function, queries))
    forwardLoads(function, queries);
  if (promoteLocations(function, queries)) {
    forwardLoads(function, queries);
    eliminateDeadStores(function, queries);
  }
  eliminateDeadAllocations(function);
  eliminateDeadLoads(function);
  pruneTokens(function);
  explainLoads(function, queries);
}

static void run(Pass &pass, ModuleOp module,
                function_ref<void(FunctionOpInterface)> optimize) {
  mem::PhaseTimer timer(module.getContext(), pass.getArgument());
  SmallVector<FunctionOpInterface> functions = llvm::filter_to_vector(
      mem::getEncodedFunctions(module), mem::mayOptimize);
  if (mustRunInOrder(module.getContext()))
    llvm::for_each(functions, optimize);
  else
    parallelForEach(module.getContext(), functions, optimize);
}

static void
run(Pass &pass, ModuleOp module, const AliasQueries &queries,
    function_ref<void(FunctionOpInterface, const AliasQueries &)> optimize) {
  run(pass, module,
      [&](FunctionOpInterface function) { optimize(function, queries); });
}

namespace {

struct ForwardLoadsPass
    : memopt::HostOrDevicePass<
          mem::impl::ForwardLoadsPassBase<ForwardLoadsPass>> {
  void runOnModule(ModuleOp module) override {
    run(*this, module, getModuleAnalysis<AliasQueries>(),
        [](FunctionOpInterface function, const AliasQueries &queries) {
          mem::forwardLoads(function, queries);
          mem::explainLoads(function, queries);
        });
  }
};

struct HoistLoadsPass
    : memopt::HostOrDevicePass<mem::impl::HoistLoadsPassBase<HoistLoadsPass>> {
  void runOnModule(ModuleOp module) override {
    run(*this, module, getModuleAnalysis<AliasQueries>(), mem::hoistLoads);
  }
};

struct PromoteLocationsPass
    : memopt::HostOrDevicePass<
          mem::impl::PromoteLocationsPassBase<PromoteLocationsPass>> {
  void runOnModule(ModuleOp module) override {
    run(*this, module, getModuleAnalysis<AliasQueries>(),
        mem::promoteLocations);
  }
};

struct EliminateDeadStoresPass
    : memopt::HostOrDevicePass<
          mem::impl::EliminateDeadStoresPassBase<EliminateDeadStoresPass>> {
  void runOnModule(ModuleOp module) override {
    run(*this, module, getModuleAnalysis<AliasQueries>(),
        mem::eliminateDeadStores);
  }
};

struct EliminateRedundantStoresPass
    : memopt::HostOrDevicePass<mem::impl::EliminateRedundantStoresPassBase<
          EliminateRedundantStoresPass>> {
  void runOnModule(ModuleOp module) override {
    run(*this, module, getModuleAnalysis<AliasQueries>(),
        mem::eliminateRedundantStores);
  }
};

struct EliminateDeadAllocationsPass
    : memopt::HostOrDevicePass<mem::impl::EliminateDeadAllocationsPassBase<
          EliminateDeadAllocationsPass>> {
  void runOnModule(ModuleOp module) override {
    run(*this, module, mem::eliminateDeadAllocations);
  }
};

struct EliminateDeadLoadsPass
    : memopt::HostOrDevicePass<
          mem::impl::EliminateDeadLoadsPassBase<EliminateDeadLoadsPass>> {
  void runOnModule(ModuleOp module) override {
    run(*this, module, mem::eliminateDeadLoads);
  }
};

struct PruneTokensPass : memopt::HostOrDevicePass<
                             mem::impl::PruneTokensPassBase<PruneTokensPass>> {
  void runOnModule(ModuleOp module) override {
    run(*this, module, mem::pruneTokens);
  }
};

struct SimplifyPass
    : memopt::HostOrDevicePass<mem::impl::SimplifyPassBase<SimplifyPass>> {
  void runOnModule(ModuleOp module) override {
    run(*this, module, getModuleAnalysis<AliasQueries>(), mem::simplify);
  }
};

} // namespace
