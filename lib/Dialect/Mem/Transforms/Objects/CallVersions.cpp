//===- CallVersions.cpp - Two versions of a call, behind a test -----------===//

#include "CallVersions.h"

#include "memopt/Analysis/ControlFlow/FlowGraph.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;

/// Puts a copy of `call` at the insertion point, or else `call` itself.
static Operation *placeVersion(OpBuilder &builder, Operation *call,
                               bool isCopy) {
  if (isCopy)
    return builder.clone(*call);
  call->moveBefore(builder.getInsertionBlock(), builder.getInsertionPoint());
  return call;
}

static std::array<Operation *, 2> duplicateInBlocks(Operation *call,
                                                    Value test) {
  OpBuilder builder(call);
  Location loc = call->getLoc();
  Block *head = call->getBlock(), *rest = head->splitBlock(call);
  // Only a slot in the entry block is part of the fixed frame.
  for (auto slot : llvm::make_early_inc_range(rest->getOps<LLVM::AllocaOp>()))
    if (auto count = slot.getArraySize().getDefiningOp<LLVM::ConstantOp>();
        count && head->isEntryBlock() && !slot.getInalloca()) {
      slot->moveBefore(head, head->end());
      count->moveBefore(head, head->begin());
    }
  for (Value result : call->getResults())
    result.replaceAllUsesWith(rest->addArgument(result.getType(), loc));
  auto invoke = dyn_cast<LLVM::InvokeOp>(call);
  if (invoke) {
    builder.setInsertionPointToEnd(rest);
    LLVM::BrOp::create(builder, loc, invoke.getNormalDestOperands(),
                       invoke.getNormalDest());
    invoke.getNormalDestOperandsMutable().clear();
  }
  std::array<Operation *, 2> copies;
  for (Operation *&copy : copies) {
    builder.createBlock(rest);
    copy = placeVersion(builder, call, &copy == &copies[0]);
    if (invoke)
      copy->setSuccessor(builder.createBlock(rest), 0);
    LLVM::BrOp::create(builder, loc, copy->getResults(), rest);
  }
  builder.setInsertionPointToEnd(head);
  LLVM::CondBrOp::create(builder, loc, test, copies[0]->getBlock(),
                         copies[1]->getBlock());
  return copies;
}

static std::array<Operation *, 2> duplicateInRegions(Operation *call,
                                                     Value test) {
  OpBuilder builder(call);
  auto choice =
      scf::IfOp::create(builder, call->getLoc(), call->getResultTypes(), test,
                        /*addThenBlock=*/true,
                        /*addElseBlock=*/true);
  call->replaceAllUsesWith(choice);
  std::array<Operation *, 2> copies;
  for (auto [copy, region] : llvm::zip(copies, choice->getRegions())) {
    builder.setInsertionPointToEnd(&region.front());
    copy = placeVersion(builder, call, &copy == &copies[0]);
    scf::YieldOp::create(builder, call->getLoc(), copy->getResults());
  }
  return copies;
}

bool mem::detail::canVersionCall(Operation *call) {
  return isa<LLVM::LLVMFuncOp>(call->getParentOp()) ||
         (isStructured(call->getParentOp()) && !isa<LLVM::InvokeOp>(call));
}

std::array<Operation *, 2> mem::detail::versionCall(Operation *call,
                                                    Value test) {
  return isa<LLVM::LLVMFuncOp>(call->getParentOp())
             ? duplicateInBlocks(call, test)
             : duplicateInRegions(call, test);
}

void mem::detail::bypassCall(Operation *call, Value test,
                             function_ref<Value(OpBuilder &)> buildInstead,
                             bool isLikely) {
  Operation *skipped = versionCall(call, test)[0];
  // These are the weights of `__builtin_expect`.
  if (Block *head = skipped->getBlock()->getSinglePredecessor();
      head && isLikely)
    cast<LLVM::CondBrOp>(head->back())
        .setBranchWeights(ArrayRef<int32_t>{2000, 1});
  OpBuilder builder(skipped);
  if (Value result = buildInstead(builder))
    skipped->getResult(0).replaceAllUsesWith(result);
  if (isa<LLVM::InvokeOp>(call))
    LLVM::BrOp::create(builder, skipped->getLoc(), skipped->getSuccessor(0));
  skipped->erase();
}
