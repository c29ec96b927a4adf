//===- StandIns.cpp - What replaces a value that is cut -------------------===//

#include "StandIns.h"

#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::reduce;

/// Follows `token` backwards, through writers and phis, until it leaves `op`.
static Value findStateBefore(Operation *op, Value token) {
  llvm::SetVector<Value> chain;
  chain.insert(token);
  for (size_t next = 0; next < chain.size(); ++next) {
    Value state = chain[next];
    Operation *writer = state.getDefiningOp();
    if (!op->isAncestor(writer ? writer
                               : state.getParentBlock()->getParentOp()))
      return state;
    for (OpOperand *incoming : getIncoming(state))
      chain.insert(incoming->get());
    if (writer)
      for (Value operand : writer->getOperands())
        if (operand.getType() == token.getType())
          chain.insert(operand);
  }
  return {};
}

Value StandIns::getBefore(Operation *op, Value value) {
  if (mem::isToken(value))
    return findStateBefore(op, value);
  for (Value operand : op->getOperands())
    if (operand.getType() == value.getType() && operand.getDefiningOp() != op)
      return operand;
  return getAny(value.getType(), op->getParentRegion());
}

/// Builds a zero at the start of `body`, in the dialect that is at home there.
static Value buildZero(Type type, Region *body) {
  auto builder = OpBuilder::atBlockBegin(&body->front());
  Location loc = builder.getUnknownLoc();
  TypedAttr zero = type.isIntOrIndexOrFloat() || isa<VectorType>(type)
                       ? builder.getZeroAttr(type)
                       : nullptr;
  if (zero &&
      !isa_and_present<LLVM::LLVMDialect>(body->getParentOp()->getDialect()))
    return arith::ConstantOp::create(builder, loc, zero);
  if (LLVM::isCompatibleType(type))
    return LLVM::ZeroOp::create(builder, loc, type);
  return {};
}

Value StandIns::getAny(Type type, Region *region) {
  while (!region->getParentOp()->hasTrait<OpTrait::IsIsolatedFromAbove>())
    region = region->getParentRegion();
  for (Value argument : region->getArguments())
    if (argument.getType() == type)
      return argument;
  Value &zero = zeros[{region, type}];
  if (!zero)
    zero = buildZero(type, region);
  if (zero)
    return zero;
  // If the function has callers, the verifier refuses this cut.
  auto function = dyn_cast<FunctionOpInterface>(region->getParentOp());
  if (!function ||
      failed(function.insertArgument(function.getNumArguments(), type, {},
                                     UnknownLoc::get(type.getContext()))))
    return {};
  return region->getArguments().back();
}
