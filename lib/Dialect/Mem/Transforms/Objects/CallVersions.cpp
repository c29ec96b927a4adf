//===- CallVersions.cpp - Two versions of a call, behind a test -----------===//

#include "CallVersions.h"

#include "memopt/Analysis/ControlFlow/FlowGraph.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;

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
    copy = builder.clone(*call);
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
  std::array<Operation *, 2> copies;
  for (auto [copy, region] : llvm::zip(copies, choice->getRegions())) {
    builder.setInsertionPointToEnd(&region.front());
    copy = builder.clone(*call);
    scf::YieldOp::create(builder, call->getLoc(), copy->getResults());
  }
  call->replaceAllUsesWith(choice);
  return copies;
}

bool mem::detail::canVersionCall(Operation *call) {
  return isa<LLVM::LLVMFuncOp>(call->getParentOp()) ||
         (isStructured(call->getParentOp()) && !isa<LLVM::InvokeOp>(call));
}

std::array<Operation *, 2> mem::detail::versionCall(Operation *call,
                                                    Value test) {
  auto copies = isa<LLVM::LLVMFuncOp>(call->getParentOp())
                    ? duplicateInBlocks(call, test)
                    : duplicateInRegions(call, test);
  call->erase();
  return copies;
}
