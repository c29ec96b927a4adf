//===- RegionInputs.cpp - The values that scf ops pass on -----------------===//
//
// The values of an `scf` op form columns: a column's senders each pass one
// operand to its receivers. An `scf.while` has two sets of columns, one into
// each region. In every list of operands or arguments the columns come last.
//
//===----------------------------------------------------------------------===//

#include "memopt/Transforms/BlockArguments.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;

namespace {

struct Columns {
  SmallVector<Operation *, 2> senders;
  /// The block whose arguments receive them, if any.
  Block *block = nullptr;
  /// The op whose results do, if any.
  Operation *owner = nullptr;

  unsigned size() const {
    return owner ? owner->getNumResults() : block->getNumArguments();
  }
  /// The position of `column` in a list of `length` values.
  unsigned place(unsigned column, unsigned length) const {
    return length - size() + column;
  }
  Value getPassed(Operation *sender, unsigned column) const {
    return sender->getOperand(place(column, sender->getNumOperands()));
  }
  SmallVector<Value, 2> getReceivers(unsigned column) const {
    SmallVector<Value, 2> receivers;
    if (block)
      receivers.push_back(
          block->getArgument(place(column, block->getNumArguments())));
    if (owner)
      receivers.push_back(owner->getResult(column));
    return receivers;
  }
};

} // namespace

/// The columns that give the results come last.
static SmallVector<Columns, 2> getColumns(Operation *op) {
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return {{{loop, loop.getYieldOp()}, loop.getBeforeBody(), nullptr},
            {{loop.getConditionOp()}, loop.getAfterBody(), op}};
  if (isCountedLoop(op)) {
    Block *body = &op->getRegion(0).front();
    return {{{op, body->getTerminator()}, body, op}};
  }
  Columns columns{{}, nullptr, op};
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (isYield(&block.back()))
        columns.senders.push_back(&block.back());
  return {columns};
}

void memopt::eraseRegionInputs(Operation *op,
                               function_ref<bool(Value)> isDead) {
  for (const Columns &columns : getColumns(op)) {
    BitVector dead(columns.size());
    for (unsigned column : llvm::seq(columns.size())) {
      SmallVector<Value, 2> receivers = columns.getReceivers(column);
      if (!llvm::all_of(receivers, isDead))
        continue;
      dead.set(column);
      for (Value receiver : receivers)
        receiver.dropAllUses();
    }
    if (dead.none())
      continue;
    auto alignTo = [&](unsigned length) {
      BitVector aligned(length);
      for (unsigned column : dead.set_bits())
        aligned.set(length - dead.size() + column);
      return aligned;
    };
    for (Operation *sender : columns.senders)
      eraseOperands(sender, alignTo(sender->getNumOperands()));
    if (columns.block)
      columns.block->eraseArguments(alignTo(columns.block->getNumArguments()));
    if (!columns.owner)
      continue;

    SmallVector<Value> kept;
    for (OpResult result : op->getResults())
      if (!dead[result.getResultNumber()])
        kept.push_back(result);
    OpBuilder builder(op);
    Operation *narrower = moveToNewOp(builder, op, ValueRange(kept).getTypes());
    for (auto [from, to] : llvm::zip_equal(kept, narrower->getResults()))
      from.replaceAllUsesWith(to);
    op->erase();
  }
}

bool memopt::removeRedundantRegionInputs(Operation *op,
                                         function_ref<bool(Value)> filter) {
  SmallVector<Columns, 2> all = getColumns(op);
  // The second region of an `scf.while` only renames what the first passes it.
  auto getOrigin = [&](Value value) {
    auto argument = dyn_cast<BlockArgument>(value);
    return all.size() == 2 && argument && argument.getOwner() == all[1].block
               ? all[1].getPassed(all[1].senders[0], argument.getArgNumber())
               : value;
  };
  DenseSet<Value> replaced;
  for (const Columns &columns : all)
    for (unsigned column : llvm::seq(columns.size())) {
      SmallVector<Value, 2> receivers = columns.getReceivers(column);
      llvm::SmallSetVector<Value, 2> distinct;
      for (Operation *sender : columns.senders)
        if (Value value = getOrigin(columns.getPassed(sender, column));
            value != receivers.front())
          distinct.insert(value);
      if (!filter(receivers.front()) || distinct.size() != 1 ||
          op->isAncestor(Value(distinct[0]).getParentBlock()->getParentOp()))
        continue;
      for (Value receiver : receivers) {
        receiver.replaceAllUsesWith(distinct[0]);
        replaced.insert(receiver);
      }
    }
  if (!replaced.empty())
    eraseRegionInputs(op,
                      [&](Value value) { return replaced.contains(value); });
  return !replaced.empty();
}
