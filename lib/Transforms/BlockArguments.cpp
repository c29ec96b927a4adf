//===- BlockArguments.cpp - Add and remove phis ---------------------===//
//
// An argument that only ever receives `v` or itself is `v`, which therefore
// dominates it. Replacing it may show the same of others (Braun et al., "Simple
// and Efficient Construction of Static Single Assignment Form").
//
//===----------------------------------------------------------------------===//

#include "memopt/Transforms/BlockArguments.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

#include <map>

using namespace mlir;
using namespace memopt;

static bool removeInRegion(Region &region, function_ref<bool(Value)> filter) {
  llvm::ReversePostOrderTraversal<Block *> order(&region.front());
  DenseSet<Block *> reachable(order.begin(), order.end());
  SmallVector<Block *> blocks = llvm::filter_to_vector(order, [](Block *block) {
    return block->getNumArguments() && hasEditableArguments(block);
  });

  DenseSet<Value> replaced;
  // A block is looked at again when a value that is passed to it is replaced.
  DenseSet<Block *> editable(blocks.begin(), blocks.end()), queued = editable;
  for (size_t next = 0; next < blocks.size(); ++next) {
    Block *block = blocks[next];
    queued.erase(block);
    SmallVector<BlockOperand *> edges;
    for (BlockOperand &edge : block->getUses())
      if (reachable.contains(edge.getOwner()->getBlock()))
        edges.push_back(&edge);
    // Most arguments are tokens, each of a type of its own, and so can equal no
    // other argument.
    llvm::SmallDenseMap<Type, unsigned, 16> numOfType;
    for (Value argument : block->getArguments())
      ++numOfType[argument.getType()];
    // By what each edge passes, with null for the argument itself.
    std::map<SmallVector<void *>, Value> merges;
    for (BlockArgument argument : block->getArguments()) {
      if (!filter(argument) || replaced.contains(argument))
        continue;
      bool mayHaveTwin = numOfType[argument.getType()] > 1;
      SmallVector<void *> passed;
      llvm::SmallSetVector<Value, 2> distinct;
      for (BlockOperand *edge : edges) {
        Value value = getIncomingValue(*edge, argument);
        passed.push_back(value == argument ? nullptr
                                           : value.getAsOpaquePointer());
        if (value != argument && distinct.size() < 2)
          distinct.insert(value);
        if (distinct.size() == 2 && !mayHaveTwin)
          break;
      }
      Value same = argument;
      if (distinct.size() == 1)
        same = distinct.front();
      else if (mayHaveTwin)
        same = merges.try_emplace(passed, argument).first->second;
      if (same == argument)
        continue;
      for (OpOperand &use : argument.getUses())
        if (BlockArgument receiver = getReceivingArgument(use))
          if (Block *target = receiver.getOwner();
              editable.contains(target) && queued.insert(target).second)
            blocks.push_back(target);
      argument.replaceAllUsesWith(same);
      replaced.insert(argument);
    }
  }
  eraseBlockArguments(
      region, [&](Value argument) { return replaced.contains(argument); });
  return !replaced.empty();
}

bool memopt::removeRedundantArguments(FunctionOpInterface function,
                                      function_ref<bool(Value)> filter) {
  bool changed = false, hasNestedRegions = false;
  function->walk([&](Region *region) {
    hasNestedRegions |= region->getParentOp() != function;
    if (!region->empty() && !region->hasOneBlock())
      changed |= removeInRegion(*region, filter);
  });
  if (hasNestedRegions)
    function.walk([&](Operation *op) {
      if (op->getNumRegions() && isStructured(op))
        changed |= removeRedundantRegionInputs(op, filter);
    });
  return changed;
}

/// The operands that `op` passes to each successor, as lengths of runs at the
/// end of its operands. Empty unless it is a switch or an indirect branch.
static SmallVector<int32_t> getWideSegments(Operation *op) {
  SmallVector<int32_t> lengths;
  if (auto multiway = dyn_cast<LLVM::SwitchOp>(op)) {
    lengths.push_back(multiway.getDefaultOperands().size());
    llvm::append_range(lengths, multiway.getCaseOperandSegments());
  } else if (auto indirect = dyn_cast<LLVM::IndirectBrOp>(op)) {
    llvm::append_range(lengths, indirect.getIndbrOperandSegments());
  }
  lengths.resize(lengths.empty() ? 0 : op->getNumSuccessors());
  return lengths;
}

void memopt::editSuccessorOperands(
    BranchOpInterface branch,
    function_ref<void(Block *, SmallVectorImpl<Value> &)> edit) {
  SmallVector<int32_t> lengths = getWideSegments(branch);
  if (lengths.empty()) {
    for (auto [index, successor] : llvm::enumerate(branch->getSuccessors())) {
      SuccessorOperands operands = branch.getSuccessorOperands(index);
      SmallVector<Value> values(operands.getForwardedOperands());
      edit(successor, values);
      if (!llvm::equal(values, operands.getForwardedOperands()))
        operands.getMutableForwardedOperands().assign(values);
    }
    return;
  }

  SmallVector<Value> all{branch->getOperand(0)}, values;
  OperandRange left = branch->getOperands().drop_front();
  for (auto [successor, length] : llvm::zip(branch->getSuccessors(), lengths)) {
    values.assign(left.begin(), left.begin() + length);
    left = left.drop_front(length);
    edit(successor, values);
    length = values.size();
    all.append(values);
  }
  branch->setOperands(all);
  if (auto indirect = dyn_cast<LLVM::IndirectBrOp>(*branch))
    return indirect.setIndbrOperandSegments(lengths);
  auto multiway = cast<LLVM::SwitchOp>(*branch);
  multiway.setCaseOperandSegments(ArrayRef(lengths).drop_front());
  multiway.getProperties().setOperandSegmentSizes(
      {1, lengths[0], static_cast<int32_t>(all.size()) - 1 - lengths[0]});
}

void memopt::eraseBlockArguments(
    Region &region, function_ref<bool(BlockArgument)> shouldErase) {
  DenseMap<Block *, BitVector> erased;
  for (Block &block : llvm::drop_begin(region, !region.empty()))
    for (BlockArgument argument : block.getArguments())
      if (shouldErase(argument))
        erased.try_emplace(&block, block.getNumArguments())
            .first->second.set(argument.getArgNumber());
  if (erased.empty())
    return;

  for (Block &block : region) {
    if (llvm::none_of(block.getSuccessors(),
                      [&](Block *next) { return erased.contains(next); }))
      continue;
    editSuccessorOperands(cast<BranchOpInterface>(block.back()),
                          [&](Block *next, SmallVectorImpl<Value> &values) {
                            auto found = erased.find(next);
                            unsigned index = 0;
                            if (found != erased.end())
                              llvm::erase_if(values, [&](Value) {
                                return found->second[index++];
                              });
                          });
  }
  for (auto &[block, arguments] : erased)
    block->eraseArguments(arguments);
}

static std::pair<Block *, unsigned> identify(BlockOperand &edge) {
  return {edge.getOwner()->getBlock(), edge.getOperandNumber()};
}

EdgeOrderGuard::EdgeOrderGuard(Region &region) {
  for (Block &block : region) {
    if (llvm::all_of(block.getArguments(), mem::isToken))
      continue;
    merges.push_back(&block);
    for (auto [position, edge] : llvm::enumerate(block.getUses()))
      positions[identify(edge)] = position;
  }
}

EdgeOrderGuard::~EdgeOrderGuard() {
  for (Block *block : merges) {
    SmallVector<unsigned> order;
    for (BlockOperand &edge : block->getUses())
      order.push_back(positions.lookup_or(identify(edge), ~0u));
    if (!llvm::is_contained(order, ~0u) && !llvm::is_sorted(order))
      block->shuffleUseList(order);
  }
}

void memopt::eraseOperands(Operation *op, const BitVector &erased) {
  if (auto sizes =
          op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes")) {
    SmallVector<int32_t> left(sizes.asArrayRef());
    unsigned position = 0;
    for (int32_t &size : left)
      for (unsigned end = position + size; position < end; ++position)
        size -= erased[position];
    op->setAttr("operandSegmentSizes",
                DenseI32ArrayAttr::get(op->getContext(), left));
  }
  op->eraseOperands(erased);
}

Operation *memopt::moveToNewOp(OpBuilder &builder, Operation *op,
                               TypeRange resultTypes) {
  Operation *moved = Operation::create(
      op->getLoc(), op->getName(), resultTypes, op->getOperands(),
      op->getRawDictionaryAttrs(), op->getPropertiesStorage(),
      op->getSuccessors(), op->getNumRegions());
  for (auto [to, from] : llvm::zip_equal(moved->getRegions(), op->getRegions()))
    to.takeBody(from);
  return builder.insert(moved);
}
