//===- Exits.cpp - Leave a function one way out ---------------------------===//
//
// Returns branch to a new block, which defines nothing but its arguments, so
// every use stays dominated.
//
// A region cannot end in `llvm.unreachable`. That becomes an assumption of
// `false`, after which control may go anywhere. Where possible it goes where
// the branch that led to the dead end would otherwise have gone. A check that
// aborts is then a plain `if`, and no exit of its loop. Each new path holds all
// the blocks of an old one, so dominance does not change.
//
//===----------------------------------------------------------------------===//

#include "Structurize.h"

#include "memopt/Conversion/Structurize/Passes.h"
#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem::detail;

bool mem::detail::isMustTailCall(Operation *op) {
  if (!op || !isCall(op))
    return false;
  auto kind = op->getAttrOfType<LLVM::TailCallKindAttr>("TailCallKind");
  return kind && kind.getTailCallKind() == LLVM::TailCallKind::MustTail;
}

static bool endsTailCall(Operation *exit) {
  Operation *before = exit->getPrevNode();
  while (isa_and_present<LLVM::BitcastOp, LLVM::DbgValueOp>(before))
    before = before->getPrevNode();
  return isMustTailCall(before);
}

void mem::mergeReturns(LLVM::LLVMFuncOp function) {
  SmallVector<Operation *> all, merged;
  for (Block &block : function.getBody())
    if (isa<LLVM::ReturnOp, ReturnOp>(block.back()))
      all.push_back(&block.back());
  if (all.size() < 2)
    return;
  for (Operation *exit : all) {
    if (endsTailCall(exit))
      emitRemark(exit->getLoc())
          << "this return stays: it ends a musttail call";
    else if (!merged.empty() && !llvm::equal(exit->getOperandTypes(),
                                             merged[0]->getOperandTypes()))
      emitRemark(exit->getLoc())
          << "this return stays: it takes other tokens than the first";
    else
      merged.push_back(exit);
  }
  if (merged.size() < 2)
    return;

  OpBuilder builder(function.getContext());
  Block *last = builder.createBlock(&function.getBody(), function.end());
  Operation *single = builder.clone(*merged.back());
  for (OpOperand &use : single->getOpOperands())
    use.set(last->addArgument(use.get().getType(), single->getLoc()));
  for (Operation *exit : merged) {
    builder.setInsertionPoint(exit);
    createBranch(builder, exit->getLoc(), {last, exit->getOperands()});
    exit->erase();
  }
}

/// Gives each edge into a block that holds only `llvm.unreachable` its own.
static void splitEmptyDeadEnds(Region &body) {
  OpBuilder builder(body.getContext());
  for (Block &block : body)
    while (isa<LLVM::UnreachableOp>(block.front()) && !block.use_empty() &&
           !block.hasOneUse()) {
      block.use_begin()->set(createBlockLike(builder, &block));
      builder.clone(block.front());
    }
}

void mem::detail::closeDeadEnds(LLVM::LLVMFuncOp function,
                                Constants &constants) {
  Region &body = function.getBody();
  auto endsIn = [&]<typename OpT>(OpT) {
    return llvm::find_if(body,
                         [](Block &block) { return isa<OpT>(block.back()); });
  };
  auto returning = endsIn(LLVM::ReturnOp());
  if (returning == body.end() || endsIn(LLVM::UnreachableOp()) == body.end())
    return;
  splitEmptyDeadEnds(body);

  llvm::SetVector<Block *> live;
  live.insert(&*returning);
  for (size_t i = 0; i < live.size(); ++i)
    live.insert_range(live[i]->getPredecessors());

  DominanceInfo dominance;
  auto &tree = dominance.getDomTree(&body);
  CFGLoopInfo loops(tree);
  llvm::MapVector<Block *, Jump> detours;
  for (Block *block : live) {
    Operation *branch = &block->back();
    std::optional<unsigned> onward;
    for (auto [index, next] : llvm::enumerate(block->getSuccessors()))
      if (live.contains(next) &&
          (!onward || loops.getLoopDepth(next) >
                          loops.getLoopDepth(block->getSuccessor(*onward))))
        onward = index;
    for (Block *next : block->getSuccessors())
      if (!live.contains(next) && next->getUniquePredecessor())
        for (DominanceInfoNode *node : llvm::depth_first(tree.getNode(next)))
          if (isa<LLVM::UnreachableOp>(node->getBlock()->back()))
            detours.try_emplace(node->getBlock(), getEdge(branch, *onward));
  }

  OpBuilder builder(function.getContext());
  for (Block &block : body) {
    Operation *end = &block.back();
    if (!isa<LLVM::UnreachableOp>(end))
      continue;
    builder.setInsertionPoint(end);
    LLVM::AssumeOp::create(builder, end->getLoc(), constants.getBool(false));
    if (auto *detour = detours.find(&block); detour != detours.end())
      createBranch(builder, end->getLoc(), detour->second);
    else
      for (OpOperand &use : builder.clone(returning->back())->getOpOperands())
        use.set(constants.getPoison(use.get().getType()));
    end->erase();
  }
  mergeReturns(function);
}
