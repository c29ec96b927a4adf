//===- Guards.cpp - The conditions that hold where a block runs -----------===//

#include "memopt/Analysis/ControlFlow/Guards.h"

#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace memopt;

static constexpr unsigned kMaxDominators = 64, kMaxParts = 16;

bool memopt::isConditionalBranch(Operation *op) {
  return isa<LLVM::CondBrOp, mem::CondBrOp, cf::CondBranchOp>(op);
}

SmallVector<Guard> memopt::getGuards(Block *block,
                                     const DominanceInfo &dominance) {
  SmallVector<Guard> guards;
  for (unsigned step = 0; step < kMaxDominators; ++step) {
    if (!block->isEntryBlock()) {
      if (!dominance.isReachableFromEntry(block))
        break;
      if (Block *only = block->getSinglePredecessor();
          only && isConditionalBranch(&only->back()))
        guards.push_back(
            {only->back().getOperand(0), only->getSuccessor(0) == block});
      block = dominance.getDomTree(block->getParent())
                  .getNode(block)
                  ->getIDom()
                  ->getBlock();
      continue;
    }
    Operation *op = block->getParentOp();
    if (op->hasTrait<OpTrait::IsIsolatedFromAbove>())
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

SmallVector<Guard> memopt::splitGuard(Guard guard) {
  SmallVector<Guard> parts{guard};
  for (size_t next = 0; next < parts.size() && parts.size() < kMaxParts;
       ++next) {
    auto [condition, holds] = parts[next];
    Operation *op = lookThroughPhis(condition).getDefiningOp();
    if (!op)
      continue;
    if (isa<arith::XOrIOp, LLVM::XOrOp>(op) &&
        matchPattern(op->getOperand(1), m_One()))
      parts.push_back({op->getOperand(0), !holds});
    bool isAnd = isa<arith::AndIOp, LLVM::AndOp>(op) ||
                 (isa<arith::SelectOp, LLVM::SelectOp>(op) &&
                  matchPattern(op->getOperand(2), m_Zero()));
    if (holds ? isAnd : isa<arith::OrIOp, LLVM::OrOp>(op))
      for (Value part : op->getOperands().take_front(2))
        parts.push_back({part, holds});
  }
  return parts;
}

std::optional<Comparison> memopt::getComparison(const Guard &guard) {
  using enum arith::CmpIPredicate;
  using enum Comparison::Kind;
  // The two dialects number their predicates alike.
  static_assert(int(LLVM::ICmpPredicate::slt) == int(slt) &&
                int(LLVM::ICmpPredicate::uge) == int(uge));
  Operation *op = lookThroughPhis(guard.condition).getDefiningOp();
  if (!isa_and_present<LLVM::ICmpOp, arith::CmpIOp>(op))
    return std::nullopt;
  auto predicate =
      isa<LLVM::ICmpOp>(op)
          ? arith::CmpIPredicate(cast<LLVM::ICmpOp>(op).getPredicate())
          : cast<arith::CmpIOp>(op).getPredicate();
  if (!guard.holds)
    predicate = arith::invertPredicate(predicate);
  Comparison result{Equal, op->getOperand(0), op->getOperand(1),
                    llvm::is_contained({ult, ule, ugt, uge}, predicate)};
  if (predicate == eq || predicate == ne)
    result.kind = predicate == eq ? Equal : Unequal;
  else
    result.kind = llvm::is_contained({slt, sgt, ult, ugt}, predicate)
                      ? Less
                      : LessOrEqual;
  if (llvm::is_contained({sgt, sge, ugt, uge}, predicate))
    std::swap(result.left, result.right);
  return result;
}
