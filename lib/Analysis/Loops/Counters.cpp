//===- Counters.cpp - Values that move by a fixed step --------------------===//
//
// A counter stays in a range if its increment has the flag for it, since poison
// is undefined in an address or a branch. It also does if the loop's test stops
// it first.
//
//===----------------------------------------------------------------------===//

#include "Counters.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;

std::optional<APInt> loops::getConstant(Value value) {
  if (auto frozen = value.getDefiningOp<LLVM::FreezeOp>())
    value = frozen.getVal();
  APInt index;
  if (value.getType().isIndex() && matchPattern(value, m_ConstantInt(&index)))
    return index;
  return mem::getConstantInt(value);
}

std::optional<Comparison> loops::getComparison(const Guard &guard) {
  auto compare = resolve(guard.condition).getDefiningOp<LLVM::ICmpOp>();
  if (!compare)
    return std::nullopt;
  using enum LLVM::ICmpPredicate;
  using enum Comparison::Kind;
  auto is = [&](std::initializer_list<LLVM::ICmpPredicate> some) {
    return llvm::is_contained(some, compare.getPredicate());
  };
  Comparison result{Equal, compare.getLhs(), compare.getRhs(),
                    is({ult, ule, ugt, uge})};
  if (is({eq, ne})) {
    result.kind = is({eq}) == guard.holds ? Equal : Unequal;
    return result;
  }
  result.kind = is({slt, sgt, ult, ugt}) == guard.holds ? Less : LessOrEqual;
  if (is({sgt, sge, ugt, uge}) == guard.holds)
    std::swap(result.left, result.right);
  return result;
}

const Counter *Counters::find(Value value) const {
  const auto *found = llvm::find_if(
      all, [&](const Counter &counter) { return counter.value == value; });
  return found == all.end() ? nullptr : found;
}

static int64_t getConstantStep(Value step) {
  std::optional<APInt> constant = getConstant(step);
  return constant && constant->isSignedIntN(62) && !constant->isMinSignedValue()
             ? constant->getSExtValue()
             : 0;
}

static std::optional<Counter> findCounter(const Recurrence &recurrence,
                                          Invariants &invariants) {
  auto [value, first, next] = recurrence;
  Operation *op = next ? next.getDefiningOp() : nullptr;
  Counter counter{value, first, next};
  if (auto gep = dyn_cast_if_present<LLVM::GEPOp>(op)) {
    if (resolve(gep.getBase()) == value &&
        llvm::all_of(gep.getDynamicIndices(), [&](Value index) {
          return invariants.isInvariant(index);
        }))
      return counter;
  }
  if (!isa_and_present<LLVM::AddOp, LLVM::SubOp>(op) ||
      !value.getType().isSignlessInteger())
    return std::nullopt;
  counter.subtracts = isa<LLVM::SubOp>(op);
  if (resolve(op->getOperand(0)) == value)
    counter.step = op->getOperand(1);
  else if (!counter.subtracts && resolve(op->getOperand(1)) == value)
    counter.step = op->getOperand(0);
  if (!counter.step || !invariants.isInvariant(counter.step))
    return std::nullopt;

  int64_t step = getConstantStep(counter.step);
  auto flags = cast<LLVM::IntegerOverflowFlagsInterface>(op);
  counter.constantStep = counter.subtracts ? -step : step;
  counter.staysSigned = flags.hasNoSignedWrap();
  counter.staysUnsigned = flags.hasNoUnsignedWrap() && step > 0;
  return counter;
}

/// Whether the test ends the loop before `counter` can leave the given range.
static bool stopsInTime(const Counter &counter, const Limit &limit,
                        bool isUnsigned) {
  if (std::abs(counter.constantStep) != 1)
    return false;
  bool rises = counter.constantStep > 0;
  auto isEdge = [&](Value value, bool isTop) -> std::optional<bool> {
    std::optional<APInt> known = getConstant(value);
    if (!known)
      return std::nullopt;
    if (isUnsigned)
      return isTop ? known->isMaxValue() : known->isMinValue();
    return isTop ? known->isMaxSignedValue() : known->isMinSignedValue();
  };
  if (limit.kind == Limit::Kind::Until)
    return isEdge(counter.first, !rises) == true ||
           (!limit.testsNext && isEdge(limit.value, rises) == true);
  return (limit.kind == Limit::Kind::Before ||
          isEdge(limit.value, rises) == false) &&
         (!limit.testsNext || isEdge(counter.first, rises) == false);
}

/// Makes the counter that `stays` tests the main one, if it has a limit.
static bool findLimit(Counters &counters, const Guard &stays,
                      Invariants &invariants) {
  std::optional<Comparison> test = getComparison(stays);
  if (!test || test->kind == Comparison::Kind::Equal)
    return false;
  bool isUntil = test->kind == Comparison::Kind::Unequal;
  for (Counter &counter : counters.all)
    for (bool isLeft : {true, false}) {
      Value tested = resolve(isLeft ? test->left : test->right);
      Value other = isLeft ? test->right : test->left;
      if (!counter.constantStep ||
          (tested != counter.value && tested != counter.next) ||
          (isUntil ? std::abs(counter.constantStep) != 1
                   : isLeft != (counter.constantStep > 0)) ||
          !invariants.isInvariant(other))
        continue;
      auto kind = test->kind == Comparison::Kind::Less ? Limit::Kind::Before
                                                       : Limit::Kind::UpTo;
      counters.limit = {isUntil ? Limit::Kind::Until : kind, other,
                        tested == counter.next, stays};
      if (isUntil || test->isUnsigned)
        counter.staysUnsigned |= stopsInTime(counter, *counters.limit, true);
      else
        counter.staysSigned |= stopsInTime(counter, *counters.limit, false);
      counters.isUnsigned = isUntil ? counter.staysUnsigned : test->isUnsigned;
      std::swap(counter, counters.all[0]);
      return counters.hasMain = true;
    }
  return false;
}

Counters loops::findCounters(const Loop &loop, Invariants &invariants) {
  Counters counters;
  if (auto counted = dyn_cast<scf::ForOp>(loop.op)) {
    Counter &main = counters.all.emplace_back(
        Counter{counted.getInductionVar(), counted.getLowerBound(), nullptr,
                counted.getStep()});
    main.constantStep = getConstantStep(main.step);
    counters.hasMain = main.constantStep > 0;
    counters.isUnsigned = counted.getUnsignedCmp();
    main.staysSigned = !counters.isUnsigned;
    main.staysUnsigned = counters.isUnsigned && counters.hasMain;
    if (counters.hasMain)
      counters.limit = {Limit::Kind::Before, counted.getUpperBound(), false};
  }
  for (const Recurrence &recurrence : loop.recurrences)
    if (std::optional<Counter> counter = findCounter(recurrence, invariants))
      counters.all.push_back(*counter);

  if (counters.hasMain || llvm::any_of(loop.exits, [&](const Exit &exit) {
        return exit.stays && findLimit(counters, *exit.stays, invariants);
      }))
    return counters;
  auto *main = llvm::find_if(counters.all, [](const Counter &counter) {
    return counter.constantStep != 0;
  });
  counters.hasMain = main != counters.all.end();
  if (counters.hasMain) {
    counters.isUnsigned = !main->staysSigned;
    std::swap(*main, counters.all[0]);
  }
  return counters;
}
