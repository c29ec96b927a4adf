//===- Tokens.cpp - Tokens on edges ---------------------------------------===//

#include "memopt/Dialect/Mem/IR/Tokens.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace memopt;

Value mem::getIncomingValue(BlockOperand &edge, BlockArgument argument) {
  // The interface would intern an attribute for each question.
  auto pick = [&](auto twoWay) {
    return (edge.getOperandNumber()
                ? twoWay.getFalseDestOperands()
                : twoWay.getTrueDestOperands())[argument.getArgNumber()];
  };
  if (auto twoWay = dyn_cast<CondBrOp>(edge.getOwner()))
    return pick(twoWay);
  if (auto twoWay = dyn_cast<LLVM::CondBrOp>(edge.getOwner()))
    return pick(twoWay);
  auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
  if (!branch)
    return {};
  return branch.getSuccessorOperands(
      edge.getOperandNumber())[argument.getArgNumber()];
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

/// The argument for operand number `position` of those that `op` passes to its
/// successors from `first` on, in runs of `lengths`.
static BlockArgument findInRuns(Operation *op, unsigned first,
                                ArrayRef<int32_t> lengths, int32_t position) {
  // No op stores where its runs start. Whole strides add up in a few vector
  // instructions.
  constexpr size_t kStride = 64;
  size_t run = 0;
  for (; run + kStride < lengths.size(); run += kStride) {
    int32_t sum = llvm::sum_of(lengths.slice(run, kStride));
    if (position < sum)
      break;
    position -= sum;
  }
  while (position >= lengths[run])
    position -= lengths[run++];
  return op->getSuccessor(first + run)->getArgument(position);
}

BlockArgument mem::getReceivingArgument(OpOperand &use) {
  Operation *op = use.getOwner();
  if (!op->getNumSuccessors())
    return {};
  auto position = int32_t(use.getOperandNumber());
  if (!isa<LLVM::SwitchOp, LLVM::IndirectBrOp>(op)) {
    auto branch = dyn_cast<BranchOpInterface>(op);
    return branch ? branch.getSuccessorBlockArgument(position).value_or(nullptr)
                  : nullptr;
  }
  // The first operand chooses the successor.
  if (!position--)
    return {};
  if (auto indirect = dyn_cast<LLVM::IndirectBrOp>(op))
    return findInRuns(op, 0, indirect.getIndbrOperandSegments(), position);
  auto multiway = cast<LLVM::SwitchOp>(op);
  auto toDefault = int32_t(multiway.getDefaultOperands().size());
  if (position < toDefault)
    return multiway.getDefaultDestination()->getArgument(position);
  return findInRuns(op, 1, multiway.getCaseOperandSegments(),
                    position - toDefault);
}

void mem::editSuccessorOperands(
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

bool mem::hasEditableArguments(Block *block) {
  return !block->isEntryBlock() &&
         llvm::all_of(block->getUses(), [](BlockOperand &edge) {
           if (isa<BrOp, CondBrOp, LLVM::BrOp, LLVM::CondBrOp, LLVM::SwitchOp,
                   LLVM::IndirectBrOp>(edge.getOwner()))
             return true;
           auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
           return branch &&
                  !branch.getSuccessorOperands(edge.getOperandNumber())
                       .getProducedOperandCount();
         });
}

void mem::eraseBlockArguments(Region &region,
                              function_ref<bool(BlockArgument)> shouldErase) {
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

mem::EdgeOrderGuard::EdgeOrderGuard(Region &region) {
  for (Block &block : region) {
    if (llvm::all_of(block.getArguments(), isToken))
      continue;
    merges.push_back(&block);
    for (auto [position, edge] : llvm::enumerate(block.getUses()))
      positions[identify(edge)] = position;
  }
}

mem::EdgeOrderGuard::~EdgeOrderGuard() {
  for (Block *block : merges) {
    SmallVector<unsigned> order;
    for (BlockOperand &edge : block->getUses())
      order.push_back(positions.lookup_or(identify(edge), ~0u));
    if (!llvm::is_contained(order, ~0u) && !llvm::is_sorted(order))
      block->shuffleUseList(order);
  }
}

Operation *mem::moveToNewOp(OpBuilder &builder, Operation *op,
                            TypeRange resultTypes) {
  Operation *moved = Operation::create(
      op->getLoc(), op->getName(), resultTypes, op->getOperands(),
      op->getRawDictionaryAttrs(), op->getPropertiesStorage(),
      op->getSuccessors(), op->getNumRegions());
  for (auto [to, from] : llvm::zip_equal(moved->getRegions(), op->getRegions()))
    to.takeBody(from);
  return builder.insert(moved);
}
