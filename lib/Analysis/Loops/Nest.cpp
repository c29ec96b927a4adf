//===- Nest.cpp - A function's loops, whatever their form -----------------===//

#include "Nest.h"

#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;

/// How many dominators are searched for guards, and merges looked through.
static constexpr unsigned kMaxSteps = 64;
/// An op is analysed once for each loop round it. So a loop that holds a nest
/// of this many is taken for a cycle of unknown form.
static constexpr unsigned kMaxHeight = 16;

static bool isBranching(Operation *op) {
  return isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(op);
}

static bool isTwoWay(Operation *op) {
  return isa<LLVM::CondBrOp, mem::CondBrOp, cf::CondBranchOp>(op);
}

bool loops::hidesRegions(Operation *op) {
  return op->getNumRegions() && !isBranching(op) &&
         !isa<scf::ForOp, scf::WhileOp>(op);
}

static SmallVector<OpOperand *> getIncomingByEdges(BlockArgument argument) {
  SmallVector<OpOperand *> incoming;
  for (BlockOperand &edge : argument.getOwner()->getUses()) {
    auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
    if (!branch)
      return {};
    SuccessorOperands passed =
        branch.getSuccessorOperands(edge.getOperandNumber());
    if (passed.isOperandProduced(argument.getArgNumber()))
      return {};
    incoming.push_back(
        &branch->getOpOperand(passed.getOperandIndex(argument.getArgNumber())));
  }
  return incoming;
}

SmallVector<OpOperand *> loops::getIncoming(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (argument && !argument.getOwner()->isEntryBlock())
    return getIncomingByEdges(argument);
  Operation *op =
      argument ? argument.getOwner()->getParentOp() : value.getDefiningOp();
  unsigned index = argument ? argument.getArgNumber()
                            : cast<OpResult>(value).getResultNumber();
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    if (argument && !index--)
      return {};
    return {&loop.getInitArgsMutable()[index],
            &loop.getBody()->back().getOpOperand(index)};
  }
  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    if (argument && argument.getOwner() == loop.getBeforeBody())
      return {&op->getOpOperand(index),
              &loop.getYieldOp()->getOpOperand(index)};
    return {&loop.getConditionOp().getArgsMutable()[index]};
  }
  SmallVector<OpOperand *> incoming;
  if (isBranching(op))
    for (Region &region : op->getRegions())
      for (auto yield : region.getOps<scf::YieldOp>())
        incoming.push_back(&yield->getOpOperand(index));
  return incoming;
}

SmallVector<Value, 2> loops::getReceivers(OpOperand &use) {
  if (Value argument = mem::getReceivingArgument(use))
    return {argument};
  Operation *user = use.getOwner();
  bool yields = isa<scf::YieldOp, scf::ConditionOp>(user);
  Operation *op = yields ? user->getParentOp() : user;
  unsigned index = use.getOperandNumber();
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    unsigned skipped = yields ? 0 : loop.getNumControlOperands();
    if (index >= skipped)
      return {loop.getRegionIterArg(index - skipped),
              loop.getResult(index - skipped)};
  } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    if (!isa<scf::ConditionOp>(user))
      return {loop.getBeforeArguments()[index]};
    if (index)
      return {loop.getAfterArguments()[index - 1], loop.getResult(index - 1)};
  } else if (yields && isBranching(op)) {
    return {op->getResult(index)};
  }
  return {};
}

Value loops::resolve(Value value) {
  for (unsigned step = 0; step < kMaxSteps; ++step) {
    SmallVector<OpOperand *> incoming = getIncoming(value);
    if (incoming.empty() || llvm::any_of(incoming, [&](OpOperand *use) {
          return use->get() != incoming[0]->get();
        }))
      break;
    value = incoming[0]->get();
  }
  return value;
}

bool Nest::contains(const Loop *outer, const Loop *inner) {
  while (outer && inner && inner->depth > outer->depth)
    inner = inner->parent;
  return !outer || inner == outer;
}

Loop &Nest::addLoop(Operation *op, Block *header, const Loop *parent) {
  return loops.emplace_back(
      Loop{op, header, parent, parent ? parent->depth + 1 : 0});
}

/// Whether `loop` holds a nest of `levels` loops.
static bool holdsNest(const CFGLoop *loop, unsigned levels) {
  return !levels ||
         llvm::any_of(loop->getSubLoops(), [&](const CFGLoop *inner) {
           return holdsNest(inner, levels - 1);
         });
}

static bool holdsNest(Operation *loop, unsigned levels) {
  auto visit = [&](Operation *op) {
    if (op == loop || !isa<scf::ForOp, scf::WhileOp>(op))
      return WalkResult::advance();
    return holdsNest(op, levels - 1) ? WalkResult::interrupt()
                                     : WalkResult::skip();
  };
  return !levels || loop->walk<WalkOrder::PreOrder>(visit).wasInterrupted();
}

void Nest::visitBlock(Block &block, Loop *around) {
  innermost[&block] = around;
  for (Operation &op : block) {
    ops.push_back(&op);
    for (Loop *loop = around; loop; loop = const_cast<Loop *>(loop->parent))
      loop->ops.push_back(&op);
    if (!op.getNumRegions() || hidesRegions(&op))
      continue;
    Loop *inner = around;
    if (!isBranching(&op) && holdsNest(&op, kMaxHeight))
      hasUnlisted = true;
    else if (!isBranching(&op))
      inner = &addLoop(&op, &op.getRegion(0).front(), around);
    if (auto loop = dyn_cast<scf::WhileOp>(op); loop && inner != around)
      inner->exits.push_back(
          {loop.getConditionOp(),
           Guard{loop.getConditionOp().getCondition(), /*holds=*/true}});
    for (Region &region : op.getRegions())
      visitRegion(region, inner);
  }
}

void Nest::visitRegion(Region &region, Loop *around) {
  if (region.empty())
    return;
  if (region.hasOneBlock())
    return visitBlock(region.front(), around);

  CFGLoopInfo natural(dominance.getDomTree(&region));
  llvm::MapVector<CFGLoop *, Loop *> made;
  auto getMade = [&](CFGLoop *found) {
    Loop *loop = made.lookup(found);
    return loop ? loop : around;
  };
  for (Block *block : llvm::ReversePostOrderTraversal(&region.front())) {
    CFGLoop *found = natural.getLoopFor(block);
    if (found && found->getHeader() == block) {
      if (holdsNest(found, kMaxHeight)) {
        hasUnlisted = true;
      } else {
        Loop &loop = addLoop(nullptr, block, getMade(found->getParentLoop()));
        made[found] = &loop;
      }
    }
    visitBlock(*block, getMade(found));
    for (Block *next : block->getSuccessors())
      hasUnlisted |=
          innermost.contains(next) && !dominance.dominates(next, block);
  }
  for (auto [found, loop] : made)
    findEdges(*loop, found->getBlocks());
}

void Nest::findEdges(Loop &loop, ArrayRef<Block *> blocks) {
  SmallVector<Block *> latches;
  for (Block *block : blocks)
    for (Block *next : block->getSuccessors())
      if (next == loop.header)
        latches.push_back(block);
  loop.op = &latches.back()->back();
  loop.backEdges = latches.size();
  for (Block *block : blocks)
    for (auto [index, next] : llvm::enumerate(block->getSuccessors())) {
      if (contains(&loop, next) || isa<LLVM::UnreachableOp>(next->front()))
        continue;
      Exit &exit = loop.exits.emplace_back(Exit{&block->back()});
      if (isTwoWay(exit.branch) && getLoop(block) == &loop &&
          llvm::all_of(latches, [&](Block *latch) {
            return dominance.dominates(block, latch);
          }))
        exit.stays = {exit.branch->getOperand(0), index == 1};
    }
}

void Nest::findRecurrences(Loop &loop) {
  for (Value value : loop.header->getArguments()) {
    if (mem::isToken(value))
      continue;
    llvm::SmallSetVector<Value, 1> first, next;
    for (OpOperand *use : getIncoming(value))
      (contains(&loop, use->getOwner()->getBlock()) ? next : first)
          .insert(resolve(use->get()));
    bool isPlain = first.size() == 1 && next.size() == 1;
    loop.recurrences.push_back(isPlain ? Recurrence{value, first[0], next[0]}
                                       : Recurrence{value});
  }
}

Nest::Nest(LLVM::LLVMFuncOp function) {
  visitRegion(function.getBody(), nullptr);
  for (Loop &loop : loops)
    findRecurrences(loop);
}

SmallVector<Guard> Nest::getGuards(Block *block) const {
  SmallVector<Guard> guards;
  for (unsigned step = 0; step < kMaxSteps; ++step) {
    if (!block->isEntryBlock()) {
      if (Block *only = block->getSinglePredecessor();
          only && isTwoWay(&only->back()))
        guards.push_back(
            {only->back().getOperand(0), only->getSuccessor(0) == block});
      block = dominance.getNode(block)->getIDom()->getBlock();
      continue;
    }
    Operation *op = block->getParentOp();
    if (isa<LLVM::LLVMFuncOp>(op))
      break;
    if (auto conditional = dyn_cast<scf::IfOp>(op))
      guards.push_back(
          {conditional.getCondition(), block == conditional.thenBlock()});
    if (auto loop = dyn_cast<scf::WhileOp>(op);
        loop && block == loop.getAfterBody())
      guards.push_back({loop.getConditionOp().getCondition(), true});
    block = op->getBlock();
  }
  return guards;
}
