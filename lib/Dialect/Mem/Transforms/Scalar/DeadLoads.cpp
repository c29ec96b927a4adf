//===- DeadLoads.cpp - Erase what nothing needs ---------------------------===//
//
// Mark and sweep. The roots are the ops with effects and the choices of
// branches. A block argument needs what is passed to it only once it is needed
// itself. Tokens are values like any other, so an unread store goes too.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ControlFlow/FlowGraph.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/OpNames.h"
#include "memopt/Transforms/BlockArguments.h"
#include "memopt/Utils/Speculation.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem::detail;

static constexpr Reporter kDeadLoads{"mem-eliminate-dead-loads"};

static bool isErasable(Operation *op) {
  return !op->getNumRegions() && !op->mightHaveTrait<OpTrait::IsTerminator>() &&
         !isDebugOp(op) && isMemoryEffectFree(op) &&
         (op->getNumResults() || !mem::isForeign(op));
}

static DenseSet<Value> findNeeded(FunctionOpInterface function) {
  DenseSet<Value> needed;
  SmallVector<Value> worklist;
  auto need = [&](ValueRange values) {
    for (Value value : values)
      if (value && needed.insert(value).second)
        worklist.push_back(value);
  };
  DenseMap<Value, SmallVector<Value, 2>> incoming;
  function.getFunctionBody().walk([&](Block *block) {
    bool startsRegion =
        block->isEntryBlock() && isStructured(block->getParentOp());
    if (block->getNumArguments() && !startsRegion &&
        !hasEditableArguments(block))
      need(block->getArguments());
    if (isCountedLoop(block->getParentOp()))
      need(block->getArgument(0));
    for (Operation &op : *block) {
      if (isErasable(&op) || isDebugOp(&op))
        continue;
      if (!op.getNumRegions() && &op != &block->back()) {
        need(op.getOperands());
        continue;
      }
      for (OpOperand &use : op.getOpOperands()) {
        if (BlockArgument argument = getReceivingArgument(use)) {
          incoming[argument].push_back(use.get());
          continue;
        }
        SmallVector<Value, 2> receivers = getReceivers(use);
        if (receivers.empty())
          need(use.get());
        // Those that share an operand stay or go together.
        for (Value receiver : receivers)
          incoming[receiver].append(
              {use.get(), receivers.front(), receivers.back()});
      }
    }
  });
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    Operation *op = value.getDefiningOp();
    if (!op || op->getNumRegions()) {
      if (auto found = incoming.find(value); found != incoming.end())
        need(found->second);
    } else if (!op->getNumSuccessors()) {
      need(op->getOperands());
    }
  }
  return needed;
}

/// Makes the debug info that describes `value` say that it is gone.
static void dropDebugUses(Value value) {
  for (OpOperand &use : llvm::make_early_inc_range(value.getUses()))
    if (isDebugOp(use.getOwner())) {
      OpBuilder builder(use.getOwner());
      use.set(LLVM::PoisonOp::create(builder, use.getOwner()->getLoc(),
                                     value.getType()));
    }
}

void mem::eliminateDeadLoads(FunctionOpInterface function) {
  DenseSet<Value> needed = findNeeded(function);
  auto isDead = [&](Value value) { return !needed.contains(value); };
  SmallVector<Operation *> dead;
  function.getFunctionBody().walk([&](Operation *op) {
    if (!llvm::all_of(op->getResults(), isDead) || !isErasable(op))
      return;
    // A constant costs nothing, so debug info may keep it.
    if (!op->hasTrait<OpTrait::ConstantLike>() ||
        llvm::none_of(op->getUsers(), isDebugOp))
      dead.push_back(op);
  });
  if (llvm::any_of(dead, llvm::IsaPred<TokenOpInterface>) &&
      !kDeadLoads.mayRewrite(function))
    return;
  for (Operation *op : dead) {
    if (isa<TokenOpInterface>(op))
      kDeadLoads.passed(op, "Unused", [&] {
        return describeKind(op) + " removed: nothing uses it";
      });
    llvm::for_each(op->getResults(), dropDebugUses);
    op->dropAllReferences();
  }
  SmallVector<Operation *> structured;
  function->walk([&](Region *region) {
    Operation *owner = region->getParentOp();
    if (region->getRegionNumber() == 0 && isStructured(owner))
      structured.push_back(owner);
    for (Block &block : *region)
      llvm::for_each(llvm::make_filter_range(block.getArguments(), isDead),
                     dropDebugUses);
  });
  for (Operation *op : structured)
    llvm::for_each(llvm::make_filter_range(op->getResults(), isDead),
                   dropDebugUses);
  for (Operation *op : structured)
    eraseRegionInputs(op, isDead);
  function->walk([&](Region *region) { eraseBlockArguments(*region, isDead); });
  for (Operation *op : dead)
    op->erase();
}
