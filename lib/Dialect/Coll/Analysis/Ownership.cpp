//===- Ownership.cpp - Which values own their storage ---------------------===//
//
// Decides which SSA values *own* the storage of their collection, and must free
// it, and which *borrow* it from another value. An op that updates a collection
// in place *consumes* its operand.
//
// The result of an op owns its storage, unless it is a part of another value.
// The choice lies in the arguments of blocks and functions. Each starts as a
// borrower, and becomes an owner once it is consumed, or flows into an owner,
// or would borrow from a value that is out of scope. That is a least fixed
// point, so recursion and loops that only read own nothing. Ullrich and de
// Moura infer borrowed parameters for Lean so ("Counting Immutable Beans").
//
// Any choice is sound, since a borrower that is consumed is copied first. The
// choice only decides how much is copied.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Coll/Analysis/Ownership.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace memopt::coll;

SmallVector<Value>
memopt::coll::getStorageValues(FunctionOpInterface function) {
  SmallVector<Value> values;
  auto add = [&](ValueRange range) {
    llvm::copy_if(range, std::back_inserter(values),
                  [](Value value) { return hasStorage(value.getType()); });
  };
  for (Block &block : function.getFunctionBody()) {
    add(block.getArguments());
    for (Operation &op : block)
      add(op.getResults());
  }
  return values;
}

bool memopt::coll::isZeroValue(Value value) {
  auto fresh = value.getDefiningOp<NewOp>();
  return fresh && fresh.getSizes().empty();
}

static bool isMarkedBorrowed(FunctionOpInterface function, unsigned number) {
  return bool(function.getArgAttr(number, kBorrowedAttrName));
}

static FunctionOpInterface getFunctionOf(BlockArgument argument) {
  return cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
}

/// Returns true if an invoke gives `argument` its value.
static bool isProduced(BlockArgument argument) {
  Block *block = argument.getOwner();
  for (auto edge = block->pred_begin(); edge != block->pred_end(); ++edge)
    if (cast<BranchOpInterface>((*edge)->getTerminator())
            .getSuccessorOperands(edge.getSuccessorIndex())
            .isOperandProduced(argument.getArgNumber()))
      return true;
  return false;
}

Ownership::Ownership(ModuleOp module) : calls(module) {
  SmallVector<FunctionOpInterface> functions;
  for (auto function : module.getOps<FunctionOpInterface>()) {
    SmallVector<Value> values = getStorageValues(function);
    if (!values.empty())
      functions.push_back(function);
    for (Value value : values) {
      auto argument = dyn_cast<BlockArgument>(value);
      if (!argument)
        continue;
      bool isGiven = argument.getOwner()->isEntryBlock()
                         ? !calls.areAllCallersKnown(function)
                         : isProduced(argument);
      if (isGiven || llvm::any_of(value.getUses(), [&](OpOperand &use) {
            return consumes(use);
          }))
        makeOwner(argument);
    }
  }
  for (size_t before = SIZE_MAX; before != owningArguments.size();) {
    before = owningArguments.size();
    for (FunctionOpInterface function : functions)
      computeLoans(function);
  }
  signaturesAreFixed = true;
}

bool Ownership::isOwner(Value value) const {
  if (isa<BlockArgument>(value))
    return owningArguments.contains(value);
  // An empty collection has no storage yet.
  if (isZeroValue(value))
    return isBoxed(value.getType());
  Operation *op = value.getDefiningOp();
  return !asBorrow(op) && !isa<RefReadOp, ConstantOp>(op);
}

bool Ownership::consumes(OpOperand &use) const {
  Operation *op = use.getOwner();
  unsigned number = use.getOperandNumber();
  // An update takes over the element that it stores, but it copies a key.
  if (PathOpInterface update = asUpdate(op))
    return number == 0 || (isa<WriteOp, InsertOp, HeapPushOp>(op) &&
                           number == 1 + update.getIndices().size());
  if (isa<OwnOp, ApplyOp>(op))
    return number == 0;
  if (auto branch = dyn_cast<BranchOpInterface>(op))
    if (std::optional<BlockArgument> argument =
            branch.getSuccessorBlockArgument(number))
      return isOwner(*argument);
  if (FunctionOpInterface callee = calls.getCallee(op))
    return callee.isExternal() ? !isMarkedBorrowed(callee, number)
                               : isOwner(callee.getArgument(number));
  return isa<RefNewOp, RefWriteOp, ResumeOp, func::ReturnOp,
             func::CallIndirectOp>(op);
}

SmallVector<OpOperand *> Ownership::getIncoming(BlockArgument argument) const {
  SmallVector<OpOperand *> incoming;
  Block *block = argument.getOwner();
  unsigned number = argument.getArgNumber();
  if (block->isEntryBlock())
    for (Operation *call : calls.getCallers(block->getParentOp()))
      incoming.push_back(&call->getOpOperand(number));
  for (auto edge = block->pred_begin(); edge != block->pred_end(); ++edge) {
    auto branch = cast<BranchOpInterface>((*edge)->getTerminator());
    SuccessorOperands operands =
        branch.getSuccessorOperands(edge.getSuccessorIndex());
    if (!operands.isOperandProduced(number))
      incoming.push_back(
          &branch->getOpOperand(operands.getOperandIndex(number)));
  }
  return incoming;
}

void Ownership::makeOwner(BlockArgument argument) {
  SmallVector<BlockArgument> worklist = {argument};
  while (!worklist.empty()) {
    BlockArgument next = worklist.pop_back_val();
    if (next.getOwner()->isEntryBlock() &&
        (signaturesAreFixed ||
         isMarkedBorrowed(getFunctionOf(next), next.getArgNumber())))
      continue;
    if (owningArguments.insert(next).second)
      for (OpOperand *use : getIncoming(next))
        if (auto source = dyn_cast<BlockArgument>(use->get()))
          worklist.push_back(source);
  }
}

Ownership::Loans Ownership::computeLoans(FunctionOpInterface function) {
  SmallVector<Value> values = getStorageValues(function);
  DominanceInfo dominance;
  Loans loans;

  // Finds all that borrow from `lender`.
  auto lend = [&](Value lender) {
    SetVector<Value> reached;
    reached.insert(lender);
    for (size_t next = 0; next < reached.size(); ++next) {
      for (OpOperand &use : Value(reached[next]).getUses()) {
        Operation *user = use.getOwner();
        if (asBorrow(user) && use.getOperandNumber() == 0 &&
            hasStorage(user->getResult(0).getType()))
          reached.insert(user->getResult(0));
        auto branch = dyn_cast<BranchOpInterface>(user);
        std::optional<BlockArgument> argument;
        if (branch)
          argument = branch.getSuccessorBlockArgument(use.getOperandNumber());
        if (!argument || isOwner(*argument))
          continue;
        if (dominance.properlyDominates(lender.getParentBlock(),
                                        argument->getOwner()))
          reached.insert(*argument);
        else
          makeOwner(*argument);
      }
    }
    if (reached.size() > 1)
      loans[lender].assign(reached.begin() + 1, reached.end());
  };

  for (size_t before = SIZE_MAX; before != owningArguments.size();) {
    before = owningArguments.size();
    loans.clear();
    for (Value value : values)
      if (isOwner(value) || value.getDefiningOp<RefReadOp>() ||
          (isa<BlockArgument>(value) && value.getParentBlock()->isEntryBlock()))
        lend(value);
  }
  return loans;
}
