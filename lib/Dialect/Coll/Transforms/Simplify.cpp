//===- Simplify.cpp - Clean up the functions that use collections ---------===//

#include "ForwardLocals.h"
#include "Layout/Flow.h"
#include "memopt/Dialect/Coll/Transforms/Passes.h"
#include "memopt/Support/Bisect.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLSIMPLIFY
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

/// Replaces each block argument that can only have one value, as one does that
/// a loop passes on unchanged. The search is optimistic, so it sees through
/// cycles of such arguments. Returns true if there was one.
static bool forwardArguments(Region &region) {
  constexpr int kMostRounds = 32;
  // Null while nothing is known, and the argument itself if it has two values.
  llvm::MapVector<Value, Value> known;
  llvm::ReversePostOrderTraversal<Block *> blocks(&region.front());
  for (Block *block : llvm::drop_begin(blocks))
    for (Value argument : block->getArguments())
      known[argument] = nullptr;
  auto meet = [&](BlockArgument argument) -> Value {
    Value only;
    for (BlockOperand &edge : argument.getOwner()->getUses()) {
      auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
      Value value = branch
                        ? branch.getSuccessorOperands(
                              edge.getOperandNumber())[argument.getArgNumber()]
                        : nullptr;
      if (!value)
        return argument;
      if (auto *found = known.find(value); found != known.end())
        value = found->second;
      if (value && only && value != only)
        return argument;
      only = value ? value : only;
    }
    return only;
  };
  bool changed = true;
  for (int round = 0; round < kMostRounds && std::exchange(changed, false);
       ++round) {
    for (auto &[argument, value] : known) {
      Value next =
          value == argument ? value : meet(cast<BlockArgument>(argument));
      changed |= std::exchange(value, next) != next;
    }
  }
  if (changed)
    return false;
  known.remove_if(
      [](auto pair) { return !pair.second || pair.first == pair.second; });
  for (auto [argument, value] : known)
    argument.replaceAllUsesWith(value);
  return !known.empty();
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
    if (!memopt::detail::mayRewrite(getArgument(), getOperation()))
      return;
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
      bool forwarded = forwardLocals(function), merged = false;
      function->walk([&](Region *region) {
        forwarded |= !region->empty() && forwardArguments(*region);
      });
      eliminateCommonSubExpressions(rewriter, dominance, function, &merged);
      if (forwarded || merged)
        (void)applyPatternsGreedily(function, patterns, config);
    }
  }

  FrozenRewritePatternSet patterns;
};
} // namespace

} // namespace memopt::coll
