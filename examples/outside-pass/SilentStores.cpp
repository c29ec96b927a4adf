//===- SilentStores.cpp - A pass of one's own, on tokens ------------------===//
//
// `silent-opt` is mem-opt with one more pass. It erases a store that puts back
// what a load has just read from the same place:
//
//     int old = *p;  *q = 1;  *p = old;    // silent, unless q may be p
//
// The tokens say which writes can lie between the two. The alias analysis says
// whether each of them leaves the place alone.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/AliasAnalysis.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Driver/OptMain.h"
#include "memopt/Pipelines/Registration.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
namespace mem = memopt::mem;

/// Whether the place that `load` reads is in `state` as the load saw it.
static bool isUnchanged(mem::LoadOp load, Value state,
                        memopt::PointsToAliasAnalysis &aliases) {
  while (!llvm::is_contained(load.getReadTokens(), state)) {
    auto writer = state.getDefiningOp<mem::StoreOp>();
    if (!writer || !aliases.alias(writer.getAddr(), load.getAddr()).isNo())
      return false;
    state = writer.getTokenBefore(state);
  }
  return true;
}

static bool isSilent(mem::StoreOp store,
                     memopt::PointsToAliasAnalysis &aliases) {
  auto load = store.getValue().getDefiningOp<mem::LoadOp>();
  if (!load || load.getAddr() != store.getAddr())
    return false;
  return llvm::all_of(store.getConsumedTokens(), [&](Value state) {
    return isUnchanged(load, state, aliases);
  });
}

namespace {
struct SilentStores : PassWrapper<SilentStores, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SilentStores)

  StringRef getArgument() const override { return "erase-silent-stores"; }
  StringRef getDescription() const override {
    return "Erase stores that put back what was loaded";
  }

  void runOnOperation() override {
    // The analysis describes the module as it is now, so decide first.
    memopt::PointsToAliasAnalysis aliases(getOperation());
    SmallVector<mem::StoreOp> silent;
    getOperation().walk([&](mem::StoreOp store) {
      if (isSilent(store, aliases))
        silent.push_back(store);
    });
    IRRewriter rewriter(&getContext());
    for (mem::StoreOp store : silent)
      mem::replaceTokenOp(rewriter, store);
  }
};
} // namespace

int main(int argc, char **argv) {
  DialectRegistry registry;
  memopt::registerAll(registry);
  PassRegistration<SilentStores>();
  return memopt::optMain(argc, argv, registry);
}
