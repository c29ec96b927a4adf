//===- LiveRange.cpp - Where one value is still needed --------------------===//

#include "memopt/Dialect/Coll/Analysis/LiveRange.h"

#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace memopt::coll;

LiveRange::LiveRange(Value value, ArrayRef<Value> aliases) : value(value) {
  Region *region = value.getParentRegion();
  blocks.insert(value.getParentBlock());
  auto addUses = [&](Value used) {
    for (OpOperand &operand : used.getUses()) {
      Operation *op = region->findAncestorOpInRegion(*operand.getOwner());
      uses[op->getBlock()].push_back({op, &operand});
      blocks.insert(op->getBlock());
    }
  };
  addUses(value);
  llvm::for_each(aliases, addUses);
  for (auto &[block, list] : uses)
    llvm::sort(list, [](Use a, Use b) {
      return a.op == b.op ? a.operand < b.operand : a.op->isBeforeInBlock(b.op);
    });
  for (size_t next = 1; next < blocks.size(); ++next)
    blocks.insert_range(blocks[next]->getPredecessors());
}

bool LiveRange::isLiveIn(Block *block) const {
  return block != blocks.front() && blocks.contains(block);
}

bool LiveRange::isLiveOut(Block *block) const {
  return llvm::any_of(block->getSuccessors(),
                      [&](Block *successor) { return isLiveIn(successor); });
}

bool LiveRange::isDefinedAt(Operation *op) const {
  if (op->getBlock() != blocks.front())
    return isLiveIn(op->getBlock());
  Operation *definition = value.getDefiningOp();
  return !definition || !op->isBeforeInBlock(definition);
}

bool LiveRange::isLiveAfter(Operation *op) const {
  if (!isDefinedAt(op))
    return false;
  Operation *last = getLastUser(op->getBlock());
  return (last && op->isBeforeInBlock(last)) || isLiveOut(op->getBlock());
}

Operation *LiveRange::getLastUser(Block *block) const {
  auto found = uses.find(block);
  return found == uses.end() ? nullptr : found->second.back().op;
}

SmallVector<OpOperand *> LiveRange::getUsesAfter(Operation *op,
                                                 size_t most) const {
  SmallVector<OpOperand *> later;
  if (!isDefinedAt(op))
    return later;
  SetVector<Block *> reached;
  SmallPtrSet<OpOperand *, 8> seen;
  auto visit = [&](Block *block, Operation *after) {
    if (auto found = uses.find(block); found != uses.end())
      for (Use use : found->second)
        if (later.size() < most && (!after || after->isBeforeInBlock(use.op)) &&
            seen.insert(use.operand).second)
          later.push_back(use.operand);
    for (Block *successor : block->getSuccessors())
      if (isLiveIn(successor))
        reached.insert(successor);
  };
  visit(op->getBlock(), op);
  for (size_t next = 0; next < reached.size() && later.size() < most; ++next)
    visit(reached[next], nullptr);
  return later;
}
