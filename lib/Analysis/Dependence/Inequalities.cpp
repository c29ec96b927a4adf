//===- Inequalities.cpp - The inequalities that hold where an op runs -----===//
//
// Collects polynomials that are known to be at least zero, for the dependence
// tests. They come from the conditions that guard a block (`i < n` gives `n - i
// - 1`), from the bounds of the loops round it, and from the op that defines a
// value (`x & 7` is at most 7).
//
//===----------------------------------------------------------------------===//

#include "AtomSystem.h"
#include "Evaluator.h"
#include "memopt/Analysis/ControlFlow/IntegerRanges.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;

Facts Evaluator::getFactsOf(unsigned number) {
  Atom atom = atoms[number];
  Poly self = Poly::variable(number);
  if (atom.isIteration())
    return {self};
  if (atom.loop) {
    const InductionVariable &main =
        *function.getCounters(*atom.loop).getExactMain();
    Poly moved = self - getFirst(main, atom.isUnsigned());
    if (std::abs(main.constantStep) == 1)
      return {moved * main.constantStep};
    Poly error = moved - getIteration(*atom.loop) * main.constantStep;
    return {moved * (main.constantStep > 0 ? 1 : -1), error, error * -1};
  }

  Operation *op = atom.variable.value.getDefiningOp();
  if (isa_and_present<memref::DimOp>(op))
    return {self};
  // The size of a last, partial tile is such a minimum.
  if (isa_and_present<affine::AffineMinOp, arith::MinSIOp>(op) &&
      !atom.isUnsigned()) {
    Facts limits;
    if (auto least = dyn_cast<affine::AffineMinOp>(op))
      limits = evaluate(least.getMap(), least.getOperands());
    else
      for (Value operand : op->getOperands())
        limits.push_back(evaluate(operand, /*isUnsigned=*/false));
    return llvm::map_to_vector(limits,
                               [&](const Poly &limit) { return limit - self; });
  }
  if (!op || op->getNumOperands() != 2 || atom.isUnsigned())
    return {};
  std::optional<APInt> constant = getConstantIntOrIndex(op->getOperand(1));
  if (!constant || !constant->isStrictlyPositive() || !constant->isIntN(62))
    return {};
  int64_t operand = constant->getSExtValue();
  if (Offsets range = detail::getIntegerRange(atom.variable.value);
      isa<LLVM::AndOp, LLVM::URemOp, arith::AndIOp, arith::RemUIOp>(op) &&
      range.min >= 0)
    return range.isBounded() ? Facts{self, Poly(range.max) - self}
                             : Facts{self};
  bool shifts = isa<LLVM::LShrOp, LLVM::AShrOp>(op);
  if (shifts ? operand >= atom.getWidth()
             : operand == 1 || !isa<LLVM::UDivOp, LLVM::SDivOp>(op))
    return {};
  Poly divisor = shifts ? powerOfTwo(operand) : Integer(operand);
  Poly remainder =
      evaluate(op->getOperand(0), isa<LLVM::LShrOp, LLVM::UDivOp>(op)) -
      self * divisor;
  return {isa<LLVM::SDivOp>(op) ? remainder + divisor - 1 : remainder,
          divisor - 1 - remainder};
}

void Evaluator::addFacts(const Guard &guard, Facts &facts) {
  std::optional<Comparison> test = getComparison(guard);
  if (!test || !test->left.getType().isInteger())
    return;
  if (test->kind == Comparison::Kind::Unequal) {
    if (getConstantIntOrIndex(test->right) == 0)
      facts.push_back(evaluate(test->left, /*isUnsigned=*/true) - 1);
    return;
  }
  Poly gap = evaluate(test->right, test->isUnsigned) -
             evaluate(test->left, test->isUnsigned);
  facts.push_back(gap - (test->kind == Comparison::Kind::Less));
  if (test->kind == Comparison::Kind::Equal)
    facts.push_back(gap * -1);
}

/// How far the main counter of `loop` can still move when `block` runs, where
/// no guard of the block says so. The test of one iteration bounds the counter
/// of the next, so only the first value needs a proof.
std::optional<Poly> Evaluator::getDistanceToLimit(const Loop &loop,
                                                  Block *block) {
  const InductionVariables &counters = function.getCounters(loop);
  const InductionVariable *main = counters.getExactMain();
  if (!main || !counters.limit)
    return std::nullopt;
  const LoopBound &limit = *counters.limit;
  auto getDistance = [&](Value from) {
    Poly target = evaluate(limit.value, counters.isUnsigned);
    return (target - evaluate(from, counters.isUnsigned)) *
           (main->constantStep > 0 ? 1 : -1);
  };
  if (!limit.stays)
    return getDistance(main->value) - 1;
  bool hasPassed = !limit.testsNext &&
                   llvm::is_contained(getGuards(block, function.nest.dominance),
                                      *limit.stays);
  if (hasPassed && limit.kind != LoopBound::Kind::Until)
    return std::nullopt;

  int64_t slack = limit.kind == LoopBound::Kind::UpTo ? 0 : -1;
  if (!limit.testsNext)
    slack += std::abs(main->constantStep);
  if (!startsInRange.contains(&loop)) {
    Facts facts = collectFacts(loop.getHeaderBlock(), loop.getParent());
    bool isProved = proves(*this, facts, getDistance(main->first) + slack);
    startsInRange[&loop] = isProved;
  }
  if (!startsInRange.at(&loop))
    return std::nullopt;
  return getDistance(main->value) + slack - hasPassed;
}

/// What the guards of `block` say, and the limits from `loop` outwards.
Facts Evaluator::collectFacts(Block *block, const Loop *loop) {
  Facts facts;
  for (; loop; loop = loop->getParent()) {
    if (std::optional<Poly> distance = getDistanceToLimit(*loop, block))
      facts.push_back(*distance);
    if (auto counted =
            dyn_cast_if_present<affine::AffineForOp>(loop->getRegionOp()))
      for (const Poly &limit : evaluate(counted.getUpperBoundMap(),
                                        counted.getUpperBoundOperands()))
        facts.push_back(
            limit - evaluate(counted.getInductionVar(), /*isUnsigned=*/false) -
            1);
  }
  for (const Guard &guard : getGuards(block, function.nest.dominance))
    for (const Guard &part : splitGuard(guard))
      addFacts(part, facts);
  return facts;
}

Facts Evaluator::getFactsAt(Block *block) {
  if (auto found = factsAt.find(block); found != factsAt.end())
    return found->second;
  Facts facts = collectFacts(block, function.nest.loops.getLoopFor(block));
  return factsAt[block] = facts;
}

/// Two pointers into one object compare as their offsets do.
void Evaluator::addPointerFacts(const Guard &guard, Facts &facts) {
  std::optional<Comparison> test = getComparison(guard);
  if (!test || !isa<LLVM::LLVMPointerType>(test->left.getType()) ||
      (!test->isUnsigned && test->kind != Comparison::Kind::Equal))
    return;
  Span left = locate(test->left), right = locate(test->right);
  if (!left.hasSameBase(right) || left.mayWrap || right.mayWrap)
    return;
  Poly gap = right.offset - left.offset;
  facts.push_back(gap - (test->kind == Comparison::Kind::Less));
  if (test->kind == Comparison::Kind::Equal)
    facts.push_back(gap * -1);
}

Facts Evaluator::getFactsOn(FlowEdge edge) {
  Facts facts;
  if (std::optional<Guard> guard = edge.getGuard())
    for (const Guard &part : splitGuard(*guard)) {
      addFacts(part, facts);
      addPointerFacts(part, facts);
      if (std::optional<Comparison> test = getComparison(part);
          test && test->kind == Comparison::Kind::Equal &&
          test->left.getType().isInteger()) {
        Poly gap = evaluate(test->right, /*isUnsigned=*/true) -
                   evaluate(test->left, /*isUnsigned=*/true);
        facts.append({gap, gap * -1});
      }
    }
  // A counted loop ends, or is skipped, if its next index is not below the
  // upper bound.
  Operation *op = edge.to->after;
  const Loop *loop =
      op && isCountedLoop(op)
          ? function.nest.loops.getLoopFor(&op->getRegion(0).front())
          : nullptr;
  if (!loop || loop->getRegionOp() != op)
    return facts;
  const InductionVariables &counters = function.getCounters(*loop);
  const InductionVariable *main = counters.getExactMain();
  if (!main)
    return facts;
  Poly next =
      edge.from->end == op
          ? getFirst(*main, counters.isUnsigned)
          : evaluate(main->value, counters.isUnsigned) + main->constantStep;
  if (auto counted = dyn_cast<affine::AffineForOp>(op)) {
    AffineMap bound = counted.getUpperBoundMap();
    if (bound.getNumResults() == 1)
      for (const Poly &limit : evaluate(bound, counted.getUpperBoundOperands()))
        facts.push_back(next - limit);
  } else if (counters.limit) {
    facts.push_back(next -
                    evaluate(counters.limit->value, counters.isUnsigned));
  }
  return facts;
}
