//===- KnownFacts.cpp - What branches and loops tell of a place -----------===//

#include "memopt/Dialect/Coll/Analysis/KnownFacts.h"

#include "memopt/Analysis/ControlFlow/Guards.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll {

/// The most ops round an op that are looked at.
constexpr unsigned kMostParents = 48;

void KnownFacts::addLoop(Operation *loop) {
  if (auto counted = dyn_cast<scf::ForOp>(loop)) {
    // From such a start, the order holds for unsigned numbers too.
    APInt start;
    bool isSigned =
        !counted.getUnsignedCmp() &&
        (!matchPattern(counted.getLowerBound(), m_ConstantInt(&start)) ||
         start.isNegative());
    orders.push_back(
        {counted.getInductionVar(), counted.getUpperBound(), isSigned});
  } else if (isa<FoldOp, UpdateOp>(loop)) {
    auto fold = cast<PathOpInterface>(loop);
    elements.push_back({fold.getBase(), fold.getPath()});
    elements.back().path.push_back(
        {Step::kIndex, loop->getRegion(0).getArgument(0)});
  }
}

KnownFacts::KnownFacts(Operation *op, const DominanceInfo &dominance) {
  // A test may have come out of a region, and its operands not.
  auto isInScope = [&](Value value) {
    return dominance.properlyDominates(value, op);
  };
  for (Guard guard : getGuards(op->getBlock(), dominance))
    for (Guard part : splitGuard(guard)) {
      if (auto has = part.condition.getDefiningOp<HasOp>();
          has && part.holds && llvm::all_of(has->getOperands(), isInScope))
        elements.push_back({has.getBase(), has.getPath()});
      if (std::optional<Comparison> test = getComparison(part);
          test && test->kind == Comparison::Kind::Less &&
          test->left.getType().isIntOrIndex() && isInScope(test->left) &&
          isInScope(test->right))
        orders.push_back({test->left, test->right, !test->isUnsigned});
    }
  Operation *parent = op->getParentOp();
  for (unsigned step = 0;
       step < kMostParents && !parent->hasTrait<OpTrait::IsIsolatedFromAbove>();
       ++step, parent = parent->getParentOp())
    addLoop(parent);
}

} // namespace memopt::coll
