//===- Narrowing.cpp - Pass fewer values through regions ------------------===//
//
// Reduces the number of values that `scf` ops yield. Where paths to several
// targets meet, upstream's restructuring passes the arguments of all the
// targets, most of them poison on any one path. That is hundreds of values in a
// large state machine, and stock canonicalization is quadratic in them.
//
//     scf.if %c { yield %a, poison } else { yield poison, %b }
//     scf.if %c { yield %a }         else { yield %b }
//
// Poison may be replaced by any value. So a result is not needed if it is one
// outside value wherever it is not poison, and two results can be one if they
// agree wherever neither is poison, as above.
//
//===----------------------------------------------------------------------===//

#include "Structurize.h"

#include "memopt/Utils/ImportedAttrs.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;

/// Up to this many slots, unrelated values keep their own. That reads better,
/// and keeps their points-to sets apart.
static constexpr unsigned kFewSlots = 12;

namespace {

/// One value that a branch yields, or that a do-while loop passes round.
struct Slot {
  /// For a loop: the first value, and the next.
  SmallVector<OpOperand *, 2> sources;
  Value result;
  /// Null for a branch.
  Value argument;
};

} // namespace

static bool isDoWhile(Operation *op) {
  auto loop = dyn_cast<scf::WhileOp>(op);
  return loop && llvm::hasSingleElement(*loop.getAfterBody()) &&
         llvm::equal(loop.getAfterArguments(), loop.getYieldOp().getOperands());
}

static SmallVector<Slot> getSlots(Operation *op) {
  SmallVector<Slot> slots(op->getNumResults());
  for (auto [index, slot] : llvm::enumerate(slots)) {
    slot.result = op->getResult(index);
    if (auto loop = dyn_cast<scf::WhileOp>(op)) {
      slot.argument = loop.getBeforeArguments()[index];
      slot.sources = {&op->getOpOperand(index),
                      &loop.getConditionOp().getArgsMutable()[index]};
      continue;
    }
    for (Region &region : op->getRegions())
      slot.sources.push_back(&region.front().back().getOpOperand(index));
  }
  return slots;
}

/// The one value from outside `op` that `slot` holds, or null.
static Value getOutsideValue(const Slot &slot, Operation *op) {
  Value only;
  for (OpOperand *source : slot.sources) {
    Value value = source->get();
    if (isPoison(value) || value == slot.argument)
      continue;
    if ((only && only != value) || value.getParentBlock()->getParentOp() == op)
      return {};
    only = value;
  }
  return only ? only : slot.sources[0]->get();
}

/// On how many paths the slots hold the same value, or nothing if they clash.
static std::optional<unsigned> countAgreements(const Slot &a, const Slot &b) {
  if (a.result.getType() != b.result.getType())
    return std::nullopt;
  unsigned count = 0;
  for (auto [first, second] : llvm::zip_equal(a.sources, b.sources)) {
    if (isPoison(first->get()) || isPoison(second->get()))
      continue;
    if (first->get() != second->get())
      return std::nullopt;
    ++count;
  }
  return count;
}

static void redirect(Slot &slot, Value result, Value argument) {
  slot.result.replaceAllUsesWith(result);
  if (slot.argument)
    slot.argument.replaceAllUsesWith(argument);
}

/// Leaves the slots that are not needed without uses.
static void bypassSlots(Operation *op, bool mayShare) {
  SmallVector<Slot> kept;
  for (Slot &slot : getSlots(op)) {
    if (Value value = getOutsideValue(slot, op)) {
      redirect(slot, value, value);
      continue;
    }
    Slot *best = nullptr;
    std::optional<unsigned> most;
    if (mayShare && op->getNumResults() > kFewSlots)
      for (Slot &other : kept)
        if (std::optional<unsigned> count = countAgreements(slot, other);
            count > most)
          std::tie(best, most) = std::pair(&other, count);
    if (!best) {
      kept.push_back(slot);
      continue;
    }
    for (auto [to, from] : llvm::zip_equal(best->sources, slot.sources))
      if (isPoison(to->get()))
        to->set(from->get());
    redirect(slot, best->result, best->argument);
  }
}

/// Returns the op that takes the place of `op`.
static Operation *eraseUnusedSlots(Operation *op) {
  BitVector unused;
  for (Slot &slot : getSlots(op))
    unused.push_back(slot.result.use_empty() &&
                     (!slot.argument || slot.argument.use_empty()));
  if (unused.none())
    return op;
  bool isLoop = isa<scf::WhileOp>(op);
  if (isLoop)
    op->eraseOperands(unused);
  for (Region &region : op->getRegions()) {
    Operation *end = &region.front().back();
    BitVector operands(unused);
    operands.resize(end->getNumOperands());
    operands <<= end->getNumOperands() - unused.size();
    end->eraseOperands(operands);
    if (isLoop)
      region.front().eraseArguments(unused);
  }
  return IRRewriter(op).eraseOpResults(op, unused);
}

void mem::detail::narrowRegions(LLVM::LLVMFuncOp function) {
  SmallVector<Operation *> ops;
  // A second return finds a variable as it was only if nothing took its place.
  bool mayShare = true;
  function.walk([&](Operation *op) {
    mayShare &= !op->getDiscardableAttr(memopt::detail::kReturnsTwiceAttr);
    if (isa<scf::IfOp, scf::IndexSwitchOp>(op) || isDoWhile(op))
      ops.push_back(op);
  });
  auto sweep = [&] {
    for (Operation *&op : llvm::reverse(ops))
      op = eraseUnusedSlots(op);
  };
  sweep();
  // What a loop turns out not to change may free slots inside it.
  for (int round = 0; round < 2; ++round) {
    for (Operation *op : ops)
      bypassSlots(op, mayShare);
    sweep();
  }
}
