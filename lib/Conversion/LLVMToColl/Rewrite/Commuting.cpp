//===- Commuting.cpp - Loops whose order does not matter ------------------===//
//
// A lifted table has another order than the library's, which a program cannot
// see if each loop over it *commutes*. Such a loop has no effect on memory,
// ends early only to stop the program, and each of its accumulators is one of
// these:
//
// - An integer that one kind of commutative op combines with other values, and
//   that nothing else in the loop reads: `sum += value`.
// - A collection in which keys are added, and elements are combined in that
// way:
//   `++counts[value]`.
// - A table that is only accessed under the current key, which no other step
//   has: `copy[key] = value`.
//
// The order in which keys are added to those tables does change. That is judged
// with their own loops.
//
//===----------------------------------------------------------------------===//

#include "Rewriter.h"

#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Utils/Speculation.h"

using namespace mlir;

namespace memopt::coll::lift {

namespace {
/// The values that one accumulator takes within a step of a loop.
class Accumulator {
public:
  Accumulator(Operation *loop, BlockArgument start)
      : loop(loop), key(start.getOwner()->getArgument(0)) {
    versions.insert(start);
  }

  bool commutes();

private:
  SmallVector<Value, 2> getMerges(OpOperand &use);
  bool isClosed(Value merge);
  bool isCombination(OpOperand &use);
  bool checkAccess(OpOperand &use);

  Operation *loop;
  Value key;
  SetVector<Value> versions;
  /// For each phi, select and accumulator of a loop, its operands that are
  /// versions.
  DenseMap<Value, unsigned> merged;
  SmallVector<Operation *> combinations;
  /// All accesses so far are to the entry of the current key, or only add keys
  /// and combine values.
  bool isKeyed = true, isCombined = true;
};
} // namespace

/// Returns the accumulators of a fold or an update.
static Block::BlockArgListType getAccumulators(Operation *loop) {
  auto fold = dyn_cast<FoldOp>(loop);
  return fold ? fold.getAccumulators() : cast<UpdateOp>(loop).getAccumulators();
}

/// Returns the values to which `use` only passes its value on.
SmallVector<Value, 2> Accumulator::getMerges(OpOperand &use) {
  Operation *user = use.getOwner(), *parent = user->getParentOp();
  unsigned number = use.getOperandNumber();
  if (SmallVector<Value, 2> phis = getReceivers(use); !phis.empty())
    return phis;
  if (isa<LLVM::SelectOp>(user) && number)
    return {user->getResult(0)};
  auto yield = dyn_cast<YieldOp>(user);
  Operation *owner = yield ? parent : user;
  if (!isa<FoldOp, UpdateOp>(owner))
    return {};
  // The accumulators come last in all of these lists.
  int64_t fromEnd =
      int64_t(yield ? yield.getValues().size() : user->getNumOperands()) -
      number;
  Block::BlockArgListType accumulators = getAccumulators(owner);
  if (fromEnd < 1 || fromEnd > int64_t(accumulators.size()))
    return {};
  if (owner == loop)
    return {accumulators.end()[-fromEnd]};
  return {accumulators.end()[-fromEnd],
          owner->getResult(owner->getNumResults() - fromEnd)};
}

/// Returns true if each value that `merge` may take is a version.
bool Accumulator::isClosed(Value merge) {
  auto argument = dyn_cast<BlockArgument>(merge);
  size_t sources = getIncoming(merge).size();
  // A select has two, as an inner loop's accumulator has.
  if (!sources)
    sources = merge == versions.front() ? 1 : 2;
  return merged.lookup(merge) == sources &&
         (!argument || argument.getOwner()->getParentOp() != loop ||
          merge == versions.front());
}

/// Returns true if `use` is by an op of the one kind that combines this
/// accumulator with other values. Subtraction counts as addition.
bool Accumulator::isCombination(OpOperand &use) {
  Operation *user = use.getOwner();
  auto adds = llvm::IsaPred<LLVM::AddOp, LLVM::SubOp>;
  combinations.push_back(user);
  Operation *first = combinations.front();
  return (isa<LLVM::AddOp, LLVM::XOrOp, LLVM::OrOp, LLVM::AndOp, LLVM::MulOp>(
              user) ||
          (isa<LLVM::SubOp>(user) && !use.getOperandNumber())) &&
         (first->getName() == user->getName() || (adds(first) && adds(user))) &&
         llvm::count(combinations, user) == 1;
}

/// Returns the only use of `value` that is not for a debugger, or null.
static OpOperand *getOnlyUse(Value value) {
  auto uses = llvm::make_filter_range(value.getUses(), [](OpOperand &use) {
    return !isDebugOp(use.getOwner());
  });
  return llvm::hasSingleElement(uses) ? &*uses.begin() : nullptr;
}

/// Returns the write of `m[k] = m[k] + x`, if `read` is its read.
static WriteOp getWriteBack(ReadOp read) {
  OpOperand *operand = getOnlyUse(read);
  OpOperand *result = operand && operand->getOwner()->getNumResults() == 1
                          ? getOnlyUse(operand->getOwner()->getResult(0))
                          : nullptr;
  auto write = result ? dyn_cast<WriteOp>(result->getOwner()) : nullptr;
  return write && result == &write.getValueMutable() &&
                 write.getBase() == read.getBase() &&
                 isSamePath(write.getPath(), read.getPath())
             ? write
             : nullptr;
}

bool Accumulator::checkAccess(OpOperand &use) {
  auto op = dyn_cast<PathOpInterface>(use.getOwner());
  if (!op || use.getOperandNumber())
    return false;
  Path path = op.getPath();
  isKeyed &= isa<AssocType>(use.get().getType()) && !path.empty() &&
             path.front().kind == Step::kIndex && path.front().value == key &&
             !isa<CursorFindOp>(*op);
  if (auto insert = dyn_cast<InsertOp>(*op)) {
    isCombined &=
        !insert.getValue() && isa<AssocType>(op.getTypeAt(path.size() - 1));
  } else if (auto read = dyn_cast<ReadOp>(*op)) {
    isCombined &= getWriteBack(read) && isCombination(*getOnlyUse(read));
  } else if (auto write = dyn_cast<WriteOp>(*op)) {
    Operation *source = write.getValue().getDefiningOp();
    isCombined &=
        source && llvm::any_of(source->getOperands(), [&](Value each) {
          auto read = each.getDefiningOp<ReadOp>();
          return read && getWriteBack(read) == write;
        });
  } else {
    isCombined = false;
  }
  if (asUpdate(op))
    versions.insert(op->getResult(0));
  return isKeyed || isCombined;
}

bool Accumulator::commutes() {
  for (size_t next = 0; next < versions.size(); ++next) {
    for (OpOperand &use : versions[next].getUses()) {
      SmallVector<Value, 2> merges = getMerges(use);
      for (Value merge : merges) {
        versions.insert(merge);
        ++merged[merge];
      }
      if (!merges.empty() || isDebugOp(use.getOwner()))
        continue;
      if (isCollection(use.get().getType()) ? !checkAccess(use)
                                            : !isCombination(use))
        return false;
      if (!isCollection(use.get().getType()))
        versions.insert(use.getOwner()->getResult(0));
    }
  }
  if (!isClosed(versions.front()) ||
      !llvm::all_of(merged.keys(),
                    [&](Value merge) { return isClosed(merge); }))
    return false;
  // In another order, a partial sum may overflow where none did.
  for (Operation *op : combinations) {
    if (auto flags = dyn_cast<LLVM::IntegerOverflowFlagsInterface>(op))
      flags.setOverflowFlags(LLVM::IntegerOverflowFlags::none);
  }
  return true;
}

/// Returns true if all that `block` does is to stop the program, as a failed
/// assertion does, or an `at` whose exception nothing catches.
static bool onlyStops(Block *block) {
  for (unsigned step = 0; step < 4; ++step, block = block->getSuccessor(0)) {
    for (Operation &op : block->without_terminator()) {
      StringRef callee = getCalleeName(&op);
      if (callee == "abort" || callee == "__assert_fail" ||
          (callee.contains("__throw_out_of_range") &&
           cast<LLVM::CallOp>(op).getNoUnwind()))
        return true;
      if (!isMemoryEffectFree(&op) && !isDebugOp(&op))
        return false;
    }
    if (block->getNumSuccessors() != 1)
      break;
  }
  return false;
}

bool commutes(Operation *loop, ArrayRef<Block *> exits) {
  WalkResult effects = loop->walk([](Operation *op) {
    auto load = dyn_cast<LLVM::LoadOp>(op);
    return WalkResult(success(
        op->getNumRegions() || isMemoryEffectFree(op) || isDebugOp(op) ||
        (isa<CollDialect>(op->getDialect()) && !isa<CallOpInterface>(op)) ||
        (load && !load.getVolatile_() &&
         load.getOrdering() == LLVM::AtomicOrdering::not_atomic)));
  });
  // The last accumulator is then the number of the exit.
  return !effects.wasInterrupted() && llvm::all_of(exits, onlyStops) &&
         llvm::all_of(getAccumulators(loop).drop_back(!exits.empty()),
                      [&](BlockArgument start) {
                        return Accumulator(loop, start).commutes();
                      });
}

} // namespace memopt::coll::lift
