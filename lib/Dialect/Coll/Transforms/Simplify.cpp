//===- Simplify.cpp - Clean up the functions that use collections ---------===//

#include "ForwardLocals.h"
#include "memopt/Dialect/Coll/Analysis/LayoutAnalysis.h"
#include "memopt/Dialect/Coll/Transforms/Passes.h"
#include "memopt/Utils/ModulePass.h"
#include "memopt/Utils/Remarks.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"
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

/// Whether every edge into `block` passes all its arguments as operands.
static bool hasPlainEdges(Block *block) {
  return !block->isEntryBlock() &&
         llvm::all_of(block->getUses(), [](BlockOperand &edge) {
           auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
           return branch &&
                  !branch.getSuccessorOperands(edge.getOperandNumber())
                       .getProducedOperandCount();
         });
}

namespace {
/// Finds the ops and block arguments that only serve each other. Upstream
/// sweeps the function until nothing changes, which is once for each level of
/// loops.
class DeadCode {
public:
  explicit DeadCode(Operation *function);
  /// Returns true if there was any.
  bool erase();

private:
  void keep(Operation *op);

  SmallVector<Operation *> ops;
  llvm::SetVector<Block *> merges;
  /// What is passed for each argument of those.
  DenseMap<Value, SmallVector<Value, 2>> passed;
  DenseSet<Operation *> liveOps;
  llvm::SetVector<Value> live;
};
} // namespace

void DeadCode::keep(Operation *op) {
  if (!liveOps.insert(op).second)
    return;
  BitVector isNeeded(op->getNumOperands(), true);
  for (BlockOperand &edge : op->getBlockOperands()) {
    if (!merges.contains(edge.get()))
      continue;
    MutableOperandRange operands =
        cast<BranchOpInterface>(op)
            .getSuccessorOperands(edge.getOperandNumber())
            .getMutableForwardedOperands();
    for (auto [argument, operand] :
         llvm::zip_equal(edge.get()->getArguments(), operands)) {
      passed[argument].push_back(operand.get());
      isNeeded.reset(operand.getOperandNumber());
    }
  }
  for (unsigned index : isNeeded.set_bits())
    live.insert(op->getOperand(index));
}

DeadCode::DeadCode(Operation *function) {
  function->walk([&](Block *block) {
    if (block->getNumArguments() && hasPlainEdges(block))
      merges.insert(block);
    llvm::append_range(ops, llvm::make_pointer_range(*block));
  });
  for (Operation *op : ops)
    if (!wouldOpBeTriviallyDead(op))
      keep(op);
  for (size_t next = 0; next < live.size(); ++next) {
    if (Operation *op = live[next].getDefiningOp())
      keep(op);
    else if (auto found = passed.find(live[next]); found != passed.end())
      live.insert_range(found->second);
  }
}

bool DeadCode::erase() {
  bool changed = false;
  for (Block *block : merges)
    for (unsigned index = block->getNumArguments(); index--;) {
      if (live.contains(block->getArgument(index)))
        continue;
      for (BlockOperand &edge : block->getUses())
        cast<BranchOpInterface>(edge.getOwner())
            .getSuccessorOperands(edge.getOperandNumber())
            .erase(index);
      block->getArgument(index).dropAllUses();
      block->eraseArgument(index);
      changed = true;
    }
  // Those in an op's regions come before it.
  for (Operation *op : ops)
    if (!liveOps.contains(op)) {
      op->dropAllUses();
      op->erase();
      changed = true;
    }
  return changed;
}

namespace {
struct SimplifyPass : memopt::ModulePass<impl::CollSimplifyBase<SimplifyPass>> {
  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet set(context);
    context->getLoadedDialect<CollDialect>()->getCanonicalizationPatterns(set);
    for (RegisteredOperationName name : context->getRegisteredOperations())
      if (isa<CollDialect>(name.getDialect()))
        name.getCanonicalizationPatterns(set, context);
    patterns = std::move(set);
    return success();
  }

  /// The result is valid whether or not a fixed point was reached.
  void canonicalize(Operation *function, RewriterBase &rewriter) {
    constexpr int kMostRounds = 10;
    GreedyRewriteConfig config;
    config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
    config.setUseTopDownTraversal();
    for (int round = 0; round < kMostRounds; ++round) {
      (void)applyPatternsGreedily(function, patterns, config);
      bool hadUnreachable =
          succeeded(eraseUnreachableBlocks(rewriter, function->getRegions()));
      if (!DeadCode(function).erase() && !hadUnreachable)
        break;
    }
  }

  void runOnModule(ModuleOp module) override {
    if (!getReporter().mayRewrite(module))
      return;
    IRRewriter rewriter(&getContext());
    Layout layout(module);
    for (auto function : module.getOps<FunctionOpInterface>()) {
      if (!usesCollections(function))
        continue;
      canonicalize(function, rewriter);
      DominanceInfo dominance;
      bool forwarded = forwardLocals(function, layout), merged = false;
      function->walk([&](Region *region) {
        forwarded |= !region->empty() && forwardArguments(*region);
      });
      eliminateCommonSubExpressions(rewriter, dominance, function, &merged);
      if (forwarded || merged)
        canonicalize(function, rewriter);
    }
  }

  FrozenRewritePatternSet patterns;
};
} // namespace

} // namespace memopt::coll
