//===- Simplify.cpp - Clean up the functions that use collections ---------===//

#include "memopt/Dialect/Coll/IR/Coll.h"
#include "memopt/Dialect/Coll/Transforms/Passes.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLSIMPLIFY
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

static bool usesCollections(Operation *function) {
  WalkResult search = function->walk([](Operation *op) {
    return WalkResult(failure(isa_and_present<CollDialect>(op->getDialect())));
  });
  return search.wasInterrupted();
}

namespace {
struct SimplifyPass : impl::CollSimplifyBase<SimplifyPass> {
  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet set(context);
    context->getLoadedDialect<CollDialect>()->getCanonicalizationPatterns(set);
    for (RegisteredOperationName name : context->getRegisteredOperations())
      if (isa<CollDialect>(name.getDialect()))
        name.getCanonicalizationPatterns(set, context);
    patterns = std::move(set);
    return success();
  }

  void runOnOperation() override {
    GreedyRewriteConfig config;
    config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal);
    config.setUseTopDownTraversal();
    IRRewriter rewriter(&getContext());
    for (auto function : getOperation().getOps<FunctionOpInterface>()) {
      if (!usesCollections(function))
        continue;
      // The result is valid whether or not a fixed point was reached.
      (void)applyPatternsGreedily(function, patterns, config);
      DominanceInfo dominance;
      bool changed = false;
      eliminateCommonSubExpressions(rewriter, dominance, function, &changed);
      if (changed)
        (void)applyPatternsGreedily(function, patterns, config);
    }
  }

  FrozenRewritePatternSet patterns;
};
} // namespace

} // namespace memopt::coll
