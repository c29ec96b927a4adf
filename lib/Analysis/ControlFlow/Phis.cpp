//===- Phis.cpp - The values that meet where paths do ---------------------===//

#include "memopt/Analysis/ControlFlow/Phis.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;

/// How many phis in a row are looked through.
static constexpr unsigned kMaxPhis = 64;

bool memopt::isCountedLoop(Operation *op) {
  return isa<scf::ForOp, affine::AffineForOp>(op);
}

bool memopt::isIfElse(Operation *op) {
  return isa<scf::IfOp, affine::AffineIfOp>(op);
}

bool memopt::isYield(Operation *op) {
  return isa<scf::YieldOp, affine::AffineYieldOp>(op);
}

static bool isBranching(Operation *op) {
  return isIfElse(op) || isa<scf::IndexSwitchOp, scf::ExecuteRegionOp>(op);
}

bool memopt::isStructured(Operation *op) {
  return isBranching(op) || isCountedLoop(op) || isa<scf::WhileOp>(op);
}

bool memopt::isStructuredSCF(Operation *op) {
  return isStructured(op) && isa<scf::SCFDialect>(op->getDialect());
}

/// The number of operands of a counted loop that give its bounds and step.
static unsigned countControlOperands(Operation *loop) {
  return loop->getNumOperands() - loop->getNumResults();
}

Value memopt::getIncomingValue(BlockOperand &edge, BlockArgument argument) {
  // The interface would intern an attribute for each question.
  auto pick = [&](auto twoWay) {
    return (edge.getOperandNumber()
                ? twoWay.getFalseDestOperands()
                : twoWay.getTrueDestOperands())[argument.getArgNumber()];
  };
  if (auto twoWay = dyn_cast<mem::CondBrOp>(edge.getOwner()))
    return pick(twoWay);
  if (auto twoWay = dyn_cast<LLVM::CondBrOp>(edge.getOwner()))
    return pick(twoWay);
  auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
  if (!branch)
    return {};
  return branch.getSuccessorOperands(
      edge.getOperandNumber())[argument.getArgNumber()];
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

BlockArgument memopt::getReceivingArgument(OpOperand &use) {
  Operation *op = use.getOwner();
  if (!op->getNumSuccessors())
    return {};
  auto position = int32_t(use.getOperandNumber());
  // The interface would intern an attribute for each question.
  auto pick = [&](auto twoWay) -> BlockArgument {
    auto toTrue = int32_t(twoWay.getTrueDestOperands().size());
    if (!position--)
      return {};
    return position < toTrue
               ? twoWay.getTrueDest()->getArgument(position)
               : twoWay.getFalseDest()->getArgument(position - toTrue);
  };
  if (auto twoWay = dyn_cast<mem::CondBrOp>(op))
    return pick(twoWay);
  if (auto twoWay = dyn_cast<LLVM::CondBrOp>(op))
    return pick(twoWay);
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

bool memopt::hasEditableArguments(Block *block) {
  return !block->isEntryBlock() &&
         llvm::all_of(block->getUses(), [](BlockOperand &edge) {
           if (isa<mem::BrOp, mem::CondBrOp, LLVM::BrOp, LLVM::CondBrOp,
                   LLVM::SwitchOp, LLVM::IndirectBrOp>(edge.getOwner()))
             return true;
           auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
           return branch &&
                  !branch.getSuccessorOperands(edge.getOperandNumber())
                       .getProducedOperandCount();
         });
}

static SmallVector<OpOperand *> getIncomingByEdges(BlockArgument argument) {
  SmallVector<OpOperand *> incoming;
  for (BlockOperand &edge : argument.getOwner()->getUses()) {
    auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
    if (!branch)
      return {};
    SuccessorOperands passed =
        branch.getSuccessorOperands(edge.getOperandNumber());
    if (passed.isOperandProduced(argument.getArgNumber()))
      return {};
    incoming.push_back(
        &branch->getOpOperand(passed.getOperandIndex(argument.getArgNumber())));
  }
  return incoming;
}

SmallVector<OpOperand *> memopt::getIncoming(Value phi) {
  auto argument = dyn_cast<BlockArgument>(phi);
  if (argument && !argument.getOwner()->isEntryBlock())
    return getIncomingByEdges(argument);
  Operation *op =
      argument ? argument.getOwner()->getParentOp() : phi.getDefiningOp();
  unsigned index = argument ? argument.getArgNumber()
                            : cast<OpResult>(phi).getResultNumber();
  if (isCountedLoop(op)) {
    if (argument && !index--)
      return {};
    return {&op->getOpOperand(countControlOperands(op) + index),
            &op->getRegion(0).front().back().getOpOperand(index)};
  }
  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    if (argument && argument.getOwner() == loop.getBeforeBody())
      return {&op->getOpOperand(index),
              &loop.getYieldOp()->getOpOperand(index)};
    return {&loop.getConditionOp().getArgsMutable()[index]};
  }
  SmallVector<OpOperand *> incoming;
  if (isBranching(op))
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (isYield(&block.back()))
          incoming.push_back(&block.back().getOpOperand(index));
  return incoming;
}

SmallVector<Value, 2> memopt::getReceivers(OpOperand &use) {
  if (Value argument = getReceivingArgument(use))
    return {argument};
  Operation *user = use.getOwner();
  bool yields = isYield(user) || isa<scf::ConditionOp>(user);
  Operation *op = yields ? user->getParentOp() : user;
  unsigned index = use.getOperandNumber();
  if (isCountedLoop(op)) {
    unsigned skipped = yields ? 0 : countControlOperands(op);
    if (index >= skipped)
      return {op->getRegion(0).getArgument(1 + index - skipped),
              op->getResult(index - skipped)};
  } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    if (!isa<scf::ConditionOp>(user))
      return {loop.getBeforeArguments()[index]};
    if (index)
      return {loop.getAfterArguments()[index - 1], loop.getResult(index - 1)};
  } else if (yields && isBranching(op)) {
    return {op->getResult(index)};
  }
  return {};
}

Value memopt::lookThroughPhis(Value value) {
  for (unsigned step = 0; step < kMaxPhis; ++step) {
    SmallVector<OpOperand *> incoming = getIncoming(value);
    if (incoming.empty() || llvm::any_of(incoming, [&](OpOperand *use) {
          return use->get() != incoming[0]->get();
        }))
      break;
    value = incoming[0]->get();
  }
  return value;
}

/// How many values are searched for the base of a pointer.
static constexpr unsigned kMaxSources = 32;

Value memopt::findUnderlyingPointer(Value pointer) {
  llvm::SmallSetVector<Value, 8> sources;
  sources.insert(pointer);
  Value root;
  for (size_t i = 0; i < sources.size(); ++i) {
    Value value = sources[i];
    if (i > kMaxSources)
      return {};
    if (auto gep = value.getDefiningOp<LLVM::GEPOp>())
      sources.insert(gep.getBase());
    else if (SmallVector<OpOperand *> incoming = getIncoming(value);
             !incoming.empty())
      for (OpOperand *use : incoming)
        sources.insert(use->get());
    else if (std::exchange(root, value))
      return {};
  }
  return root;
}
