//===- InductionVariables.cpp - Values that move by a fixed step ----------===//
//
// An induction variable does not wrap if its increment has the flag `nsw` or
// `nuw`, since poison is undefined in an address or a branch. Nor does it if
// the loop's exit test stops it first, as `i < n` does with a step of one.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ControlFlow/InductionVariables.h"

#include "memopt/Utils/Buffers.h"
#include "memopt/Utils/Constants.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace memopt;

using IsInvariant = function_ref<bool(Value)>;

const InductionVariable *InductionVariables::find(Value value) const {
  const auto *found = llvm::find_if(all, [&](const InductionVariable &counter) {
    return counter.value == value;
  });
  return found == all.end() ? nullptr : found;
}

static int64_t getConstantStep(Value step) {
  std::optional<APInt> constant = getConstantIntOrIndex(step);
  return constant && constant->isSignedIntN(62) && !constant->isMinSignedValue()
             ? constant->getSExtValue()
             : 0;
}

static std::optional<InductionVariable>
findCounter(const Recurrence &recurrence, IsInvariant isInvariant) {
  auto [value, first, next] = recurrence;
  Operation *op = next ? next.getDefiningOp() : nullptr;
  InductionVariable counter{value, first, next};
  if (auto gep = dyn_cast_if_present<LLVM::GEPOp>(op)) {
    if (lookThroughPhis(gep.getBase()) == value &&
        llvm::all_of(gep.getDynamicIndices(),
                     [&](Value index) { return isInvariant(index); }))
      return counter;
  }
  if (!isa_and_present<LLVM::AddOp, LLVM::SubOp, arith::AddIOp, arith::SubIOp>(
          op) ||
      !value.getType().isSignlessIntOrIndex())
    return std::nullopt;
  counter.subtracts = isa<LLVM::SubOp, arith::SubIOp>(op);
  if (lookThroughPhis(op->getOperand(0)) == value)
    counter.step = op->getOperand(1);
  else if (!counter.subtracts && lookThroughPhis(op->getOperand(1)) == value)
    counter.step = op->getOperand(0);
  if (!counter.step || !isInvariant(counter.step))
    return std::nullopt;

  int64_t step = getConstantStep(counter.step);
  counter.constantStep = counter.subtracts ? -step : step;
  llvm::TypeSwitch<Operation *>(op)
      .Case<LLVM::IntegerOverflowFlagsInterface,
            arith::ArithIntegerOverflowFlagsInterface>([&](auto flags) {
        counter.staysSigned = flags.hasNoSignedWrap();
        counter.staysUnsigned = flags.hasNoUnsignedWrap() && step > 0;
      });
  return counter;
}

std::optional<InductionVariable> memopt::matchInductionVariable(Value phi) {
  SmallVector<OpOperand *> incoming = getIncoming(phi);
  if (incoming.size() != 2 || !phi.getType().isIntOrIndex())
    return std::nullopt;
  for (unsigned back : {1, 0})
    if (std::optional<InductionVariable> counter =
            findCounter({phi, incoming[!back]->get(),
                         lookThroughPhis(incoming[back]->get())},
                        [](Value step) { return getConstantStep(step) != 0; }))
      return counter;
  return std::nullopt;
}

/// Whether the test ends the loop before `counter` can leave the given range.
static bool stopsInTime(const InductionVariable &counter,
                        const LoopBound &limit, bool isUnsigned) {
  if (std::abs(counter.constantStep) != 1)
    return false;
  bool rises = counter.constantStep > 0;
  auto isEdge = [&](Value value, bool isTop) -> std::optional<bool> {
    std::optional<APInt> known = getConstantIntOrIndex(value);
    if (!known)
      return std::nullopt;
    if (isUnsigned)
      return isTop ? known->isMaxValue() : known->isMinValue();
    return isTop ? known->isMaxSignedValue() : known->isMinSignedValue();
  };
  if (limit.kind == LoopBound::Kind::Until)
    return isEdge(counter.first, !rises) == true ||
           (!limit.testsNext && isEdge(limit.value, rises) == true);
  return (limit.kind == LoopBound::Kind::Before ||
          isEdge(limit.value, rises) == false) &&
         (!limit.testsNext || isEdge(counter.first, rises) == false);
}

/// Makes the counter that `stays` tests the main one, if it has a limit.
static bool findLimit(InductionVariables &counters, const Guard &stays,
                      IsInvariant isInvariant) {
  std::optional<Comparison> test = getComparison(stays);
  if (!test || test->kind == Comparison::Kind::Equal)
    return false;
  bool isUntil = test->kind == Comparison::Kind::Unequal;
  for (InductionVariable &counter : counters.all)
    for (bool isLeft : {true, false}) {
      Value tested = lookThroughPhis(isLeft ? test->left : test->right);
      Value other = isLeft ? test->right : test->left;
      if (!counter.constantStep ||
          (tested != counter.value && tested != counter.next) ||
          (isUntil ? std::abs(counter.constantStep) != 1
                   : isLeft != (counter.constantStep > 0)) ||
          !isInvariant(other))
        continue;
      auto kind = test->kind == Comparison::Kind::Less ? LoopBound::Kind::Before
                                                       : LoopBound::Kind::UpTo;
      counters.limit = {isUntil ? LoopBound::Kind::Until : kind, other,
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

InductionVariables memopt::findInductionVariables(const Loop &loop,
                                                  IsInvariant isInvariant) {
  InductionVariables counters;
  if (auto counted =
          dyn_cast_if_present<affine::AffineForOp>(loop.getRegionOp())) {
    counters.hasMain = counted.getLowerBoundMap().getNumResults() == 1 &&
                       isLinear(counted.getLowerBoundMap().getResult(0));
    if (counters.hasMain)
      counters.all.push_back({.value = counted.getInductionVar(),
                              .constantStep = counted.getStepAsInt(),
                              .staysSigned = true});
    return counters;
  }
  if (auto counted = dyn_cast_if_present<scf::ForOp>(loop.getRegionOp())) {
    InductionVariable &main = counters.all.emplace_back(
        InductionVariable{counted.getInductionVar(), counted.getLowerBound(),
                          nullptr, counted.getStep()});
    main.constantStep = getConstantStep(main.step);
    counters.hasMain = main.constantStep > 0;
    counters.isUnsigned = counted.getUnsignedCmp();
    main.staysSigned = !counters.isUnsigned;
    main.staysUnsigned = counters.isUnsigned && counters.hasMain;
    if (counters.hasMain)
      counters.limit = {LoopBound::Kind::Before, counted.getUpperBound(),
                        false};
  }
  for (const Recurrence &recurrence : loop.getRecurrences())
    if (std::optional<InductionVariable> counter =
            findCounter(recurrence, isInvariant))
      counters.all.push_back(*counter);

  if (counters.hasMain ||
      llvm::any_of(loop.getExits(), [&](const LoopExit &exit) {
        return exit.stays && findLimit(counters, *exit.stays, isInvariant);
      }))
    return counters;
  auto *main =
      llvm::find_if(counters.all, [](const InductionVariable &counter) {
        return counter.constantStep != 0;
      });
  counters.hasMain = main != counters.all.end();
  if (counters.hasMain) {
    counters.isUnsigned = !main->staysSigned;
    std::swap(*main, counters.all[0]);
  }
  return counters;
}
