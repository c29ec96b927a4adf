//===- TokenArguments.cpp - Decide where tokens merge ---------------------===//
//
// Pruned SSA construction: a block takes a token if it is in the iterated
// dominance frontier of the token's writers and some op after it uses the
// token. An op with regions passes the tokens that are written inside it. One
// that is only read there is simply used from above.
//
//===----------------------------------------------------------------------===//

#include "Encoding.h"

#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Support/GenericIteratedDominanceFrontier.h"

using namespace mlir;
using namespace memopt;
using mem::bit;
using mem::TokenMask;
using memopt::detail::EncodingPlan;

static bool canPassTokens(Operation *op) {
  return isa<scf::IfOp, scf::ForOp, scf::WhileOp, scf::IndexSwitchOp,
             scf::ExecuteRegionOp>(op) &&
         llvm::all_of(op->getRegions(), [](Region &region) {
           return region.empty() || region.hasOneBlock();
         });
}

/// Adds what the ops of `block` use to `total`. Returns an op that stands in
/// the way, or null.
static Operation *sumUp(Block &block, EncodingPlan &plan, TokenUse &total) {
  for (Operation &op : block) {
    TokenUse use = plan.partitions.uses.lookup(&op);
    if (plan.spins.contains(&op))
      use.writes |= bit(mem::kIOIndex);
    if (op.getNumRegions()) {
      for (Region &region : op.getRegions())
        for (Block &inner : region)
          if (Operation *obstacle = sumUp(inner, plan, use))
            return obstacle;
      if (!canPassTokens(&op) &&
          (use.reads || use.writes || mem::needsTokens(&op)))
        return &op;
      plan.regionTokens[&op] = use.writes;
    }
    bool hasOwnForm = isa<LLVM::InvokeOp, LLVM::ReturnOp, LLVM::ResumeOp>(op);
    if (op.hasTrait<OpTrait::IsTerminator>() && !hasOwnForm &&
        mem::needsTokens(&op))
      return &op;
    if (op.getNumSuccessors() && !isa<BranchOpInterface>(op))
      return &op;
    total.reads |= use.reads;
    total.writes |= use.writes;
  }
  return nullptr;
}

Operation *memopt::detail::planTokenArguments(EncodingPlan &plan) {
  Region &body = plan.function.getBody();
  DenseMap<Block *, TokenUse> uses;
  for (Block &block : body)
    if (Operation *obstacle = sumUp(block, plan, uses[&block]))
      return obstacle;
  if (body.hasOneBlock())
    return nullptr;

  // A writer uses the token too, so nothing ends its liveness.
  SmallVector<Block *> blocks(llvm::post_order(&body.front()));
  DenseMap<Block *, TokenMask> live;
  TokenMask written = 0;
  for (bool changed = true; std::exchange(changed, false);)
    for (Block *block : blocks) {
      TokenUse use = uses[block];
      TokenMask mask = use.reads | use.writes;
      for (Block *successor : block->getSuccessors())
        mask |= live.lookup(successor);
      changed |= std::exchange(live[block], mask) != mask;
      written |= use.writes;
    }

  DominanceInfo dominance;
  for (unsigned index : mem::indicesOf(written)) {
    SmallPtrSet<Block *, 16> writing, needing;
    for (Block *block : blocks) {
      if (uses[block].writes & bit(index))
        writing.insert(block);
      if (live[block] & bit(index))
        needing.insert(block);
    }
    llvm::IDFCalculatorBase<Block, /*IsPostDom=*/false> frontier(
        dominance.getDomTree(&body));
    frontier.setDefiningBlocks(writing);
    frontier.setLiveInBlocks(needing);
    SmallVector<Block *> merges;
    frontier.calculate(merges);
    for (Block *block : merges)
      plan.blockTokens[block] |= bit(index);
  }
  return nullptr;
}
