//===- Validity.cpp - How long addresses and cursors hold -----------------===//
//
// A lifted element is named by its path, where the program has its address. The
// two agree until the element moves to another path, as in a swap, and a cursor
// holds until its table is rehashed. These checks find where they would not.
//
//===----------------------------------------------------------------------===//

#include "memopt/Conversion/LLVMToColl/Analysis/Plan.h"

#include "memopt/Analysis/ControlFlow/Phis.h"
#include "mlir/Analysis/Liveness.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;

namespace memopt::coll::lift {

void checkMoves(Instance &instance) {
  SmallVector<Instance::Move> moves = instance.moves;
  for (auto &[op, calls] : instance.calls)
    for (const Call &call : llvm::make_second_range(calls))
      for (auto [inner, root] : llvm::zip(call.callee->roots, call.roots))
        if (inner.movesFrom != kNothingMoves || inner.rehashed)
          moves.push_back({op, root, inner.movesFrom, inner.rehashed});
  if (moves.empty())
    return;

  Liveness liveness(instance.function);
  for (auto [op, root, from, rehashed] : moves) {
    for (Value value :
         liveness.getLiveness(op->getBlock())->currentlyLiveValues(op)) {
      if (value.getDefiningOp() == op || instance.roots[root].refusal)
        continue;
      // An invoke also uses what it passes to its successors.
      auto invoke = dyn_cast<LLVM::InvokeOp>(op);
      bool isForwarded =
          invoke &&
          (llvm::is_contained(invoke.getNormalDestOperands(), value) ||
           llvm::is_contained(invoke.getUnwindDestOperands(), value));
      Shapes shapes = instance.cursors.lookup(value);
      llvm::append_range(shapes, instance.getShapes(value));
      for (const Shape &shape : shapes) {
        bool isStale = false;
        for (auto [depth, step] : llvm::enumerate(shape.steps))
          isStale |= step == Shape::Cursor && rehashed >> depth & 1;
        if (shape.root == root && (isStale || shape.steps.size() >= from) &&
            (isForwarded || !liveness.isDeadAfter(value, op)))
          instance.refuse(
              shape, op,
              isStale ? "an iterator is kept while a key is added"
                      : "an element's address is kept while the element moves");
      }
    }
  }
}

/// Returns true if `block` only runs when `pointer` differs from another that
/// leads into a vector. All pointers into one without storage are equal.
static bool isKnownToDiffer(Value pointer, Block *block,
                            const Instance &instance,
                            DominanceInfo &dominance) {
  using Predicate = LLVM::ICmpPredicate;
  for (Operation *user : pointer.getUsers()) {
    auto test = dyn_cast<LLVM::ICmpOp>(user);
    if (!test ||
        !llvm::is_contained({Predicate::eq, Predicate::ne},
                            test.getPredicate()) ||
        !llvm::equal(instance.getShapes(test.getLhs()),
                     instance.getShapes(test.getRhs())))
      continue;
    for (Operation *branch : test->getUsers()) {
      if (!isa<LLVM::CondBrOp>(branch) || branch->getOperand(0) != test)
        continue;
      Block *differs =
          branch->getSuccessor(test.getPredicate() == Predicate::eq);
      if (differs->hasOneUse() && dominance.dominates(differs, block))
        return true;
    }
  }
  return false;
}

bool mayBeNull(Value pointer, Block *block, const Instance &instance,
               Program &program) {
  DominanceInfo dominance;
  SetVector<std::pair<Value, Block *>> sources;
  sources.insert({pointer, block});
  for (size_t next = 0; next < sources.size(); ++next) {
    auto [value, at] = sources[next];
    if (llvm::none_of(instance.getShapes(value),
                      std::mem_fn(&Shape::isInEntry)) ||
        isKnownToDiffer(value, at, instance, dominance))
      continue;
    auto argument = dyn_cast<BlockArgument>(value);
    if (Access access = program.getAccess(value.getDefiningOp())) {
      if (access.member->kind == Member::Bound)
        return true;
    } else if (!argument) {
      for (Value operand : value.getDefiningOp()->getOperands())
        sources.insert({operand, at});
    } else if (argument.getOwner()->isEntryBlock()) {
      // A reference is not null.
      if (!LLVM::LLVMFuncOp(instance.function)
               .getArgAttr(argument.getArgNumber(),
                           LLVM::LLVMDialect::getNonNullAttrName()))
        return true;
    } else {
      for (OpOperand *source : getIncoming(argument))
        sources.insert({source->get(), source->getOwner()->getBlock()});
    }
  }
  return false;
}

} // namespace memopt::coll::lift
