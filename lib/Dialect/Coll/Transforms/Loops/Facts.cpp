//===- Facts.cpp - What branches and loops tell of a place ----------------===//

#include "Loop.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll {

/// The most blocks above an op whose branches count.
constexpr unsigned kMostBlocks = 48;

std::optional<Facts::Less> matchLess(Value condition, bool holds) {
  StringRef predicate;
  Operation *op = condition.getDefiningOp();
  if (auto comparison = dyn_cast_if_present<arith::CmpIOp>(op))
    predicate = stringifyEnum(comparison.getPredicate());
  else if (auto comparison = dyn_cast_if_present<LLVM::ICmpOp>(op))
    predicate = stringifyEnum(comparison.getPredicate());
  bool isSigned = predicate.starts_with("s");
  if (predicate.size() != 3 || !op->getOperand(0).getType().isIntOrIndex())
    return std::nullopt;
  if (predicate.ends_with(holds ? "lt" : "ge"))
    return Facts::Less{op->getOperand(0), op->getOperand(1), isSigned};
  if (predicate.ends_with(holds ? "gt" : "le"))
    return Facts::Less{op->getOperand(1), op->getOperand(0), isSigned};
  return std::nullopt;
}

void Facts::addCondition(Value condition, bool holds, unsigned depth) {
  constexpr unsigned kDeepest = 4;
  Operation *op = condition.getDefiningOp();
  if (!op || depth > kDeepest)
    return;
  if (auto has = dyn_cast<HasOp>(op); has && holds)
    return elements.push_back({has.getBase(), has.getPath()});
  if (std::optional<Less> order = matchLess(condition, holds))
    return orders.push_back(*order);
  if (isa<arith::XOrIOp, LLVM::XOrOp>(op) &&
      matchPattern(op->getOperand(1), m_One()))
    return addCondition(op->getOperand(0), !holds, depth + 1);
  bool isSelect = isa<arith::SelectOp, LLVM::SelectOp>(op);
  if (holds ? isa<arith::AndIOp, LLVM::AndOp>(op) ||
                  (isSelect && matchPattern(op->getOperand(2), m_Zero()))
            : isa<arith::OrIOp, LLVM::OrOp>(op))
    for (Value part : op->getOperands().take_front(2))
      addCondition(part, holds, depth + 1);
}

void Facts::addRegion(Region *region) {
  Operation *parent = region->getParentOp();
  if (auto branch = dyn_cast<scf::IfOp>(parent))
    return addCondition(branch.getCondition(),
                        region == &branch.getThenRegion());
  if (auto loop = dyn_cast<scf::ForOp>(parent)) {
    // From such a start, the order holds for unsigned numbers too.
    APInt start;
    bool isSigned =
        !loop.getUnsignedCmp() &&
        (!matchPattern(loop.getLowerBound(), m_ConstantInt(&start)) ||
         start.isNegative());
    return orders.push_back(
        {loop.getInductionVar(), loop.getUpperBound(), isSigned});
  }
  if (isa<FoldOp, UpdateOp>(parent)) {
    auto loop = cast<PathOpInterface>(parent);
    elements.push_back({loop.getBase(), loop.getPath()});
    elements.back().path.push_back({Step::kIndex, region->getArgument(0)});
  }
}

Facts::Facts(Operation *op, const DominanceInfo &dominance) {
  Block *block = op->getBlock();
  for (unsigned step = 0; step < kMostBlocks; ++step) {
    if (block->isEntryBlock()) {
      Operation *parent = block->getParentOp();
      if (parent->hasTrait<OpTrait::IsIsolatedFromAbove>())
        return;
      addRegion(block->getParent());
      block = parent->getBlock();
      continue;
    }
    if (!dominance.isReachableFromEntry(block))
      return;
    Block *from = block->getSinglePredecessor();
    if (from && isa<cf::CondBranchOp, LLVM::CondBrOp>(from->back()))
      addCondition(from->back().getOperand(0), from->getSuccessor(0) == block);
    block = dominance.getDomTree(block->getParent())
                .getNode(block)
                ->getIDom()
                ->getBlock();
  }
}

} // namespace memopt::coll
