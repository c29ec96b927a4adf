//===- Edges.cpp - Branches, and what they say beside their targets -------===//

#include "Edges.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;
using namespace memopt;
using mem::detail::Constants;
using mem::detail::Jump;

Jump mem::detail::getEdge(Operation *branch, unsigned index) {
  return {branch->getSuccessor(index), cast<BranchOpInterface>(branch)
                                           .getSuccessorOperands(index)
                                           .getForwardedOperands()};
}

static bool hasTokens(const Jump &edge) {
  return llvm::any_of(edge.operands, mem::isToken);
}

static bool hasLLVMTypes(const Jump &edge) {
  return llvm::all_of(ValueRange(edge.operands).getTypes(),
                      LLVM::isCompatibleOuterType);
}

Operation *mem::detail::createBranch(OpBuilder &builder, Location loc,
                                     const Jump &edge) {
  if (hasTokens(edge))
    return BrOp::create(builder, loc, edge.operands, nullptr, edge.target);
  if (hasLLVMTypes(edge))
    return LLVM::BrOp::create(builder, loc, edge.operands, edge.target);
  return cf::BranchOp::create(builder, loc, edge.target, edge.operands);
}

Operation *mem::detail::createBranch(OpBuilder &builder, Location loc,
                                     Value condition, const Jump &onTrue,
                                     const Jump &onFalse) {
  if (hasTokens(onTrue) || hasTokens(onFalse))
    return CondBrOp::create(builder, loc, condition, onTrue.operands,
                            onFalse.operands, nullptr, nullptr, onTrue.target,
                            onFalse.target);
  if (hasLLVMTypes(onTrue) && hasLLVMTypes(onFalse))
    return LLVM::CondBrOp::create(builder, loc, condition, onTrue.target,
                                  onTrue.operands, onFalse.target,
                                  onFalse.operands);
  return cf::CondBranchOp::create(builder, loc, condition, onTrue.target,
                                  onTrue.operands, onFalse.target,
                                  onFalse.operands);
}

Block *mem::detail::createBlockLike(OpBuilder &builder, Block *model) {
  Block *block = builder.createBlock(model);
  for (Value argument : model->getArguments())
    block->addArgument(argument.getType(), argument.getLoc());
  return block;
}

Constants::Constants(LLVM::LLVMFuncOp function) : function(function) {
  for (Operation &op : function.front()) {
    if (isa<LLVM::ConstantOp>(op)) {
      Value value = op.getResult(0);
      if (std::optional<APInt> integer = getConstantInt(value))
        integers.try_emplace(IntegerAttr::get(value.getType(), *integer),
                             value);
    } else if (!isa<EntryOp>(op) && !op.hasTrait<OpTrait::ConstantLike>()) {
      break;
    }
  }
}

Value Constants::get(const APInt &value) {
  auto builder = OpBuilder::atBlockBegin(&function.front());
  IntegerAttr integer = builder.getIntegerAttr(
      builder.getIntegerType(value.getBitWidth()), value);
  Value &made = integers[integer];
  if (!made)
    made = LLVM::ConstantOp::create(builder, function.getLoc(), integer);
  return made;
}

Value Constants::getPoison(Type type) {
  auto builder = OpBuilder::atBlockBegin(&function.front());
  Value &made = poisons[type];
  if (!made && LLVM::isCompatibleOuterType(type))
    made = LLVM::PoisonOp::create(builder, function.getLoc(), type);
  else if (!made)
    made = ub::PoisonOp::create(builder, function.getLoc(), type);
  return made;
}
