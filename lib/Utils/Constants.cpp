//===- Constants.cpp - The values of integer constants --------------------===//

#include "memopt/Utils/Constants.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

std::optional<APInt> memopt::getConstantInt(Value value) {
  IntegerAttr integer;
  if (!value.getType().isInteger() ||
      !matchPattern(value, m_Constant(&integer)) ||
      (integer.getType() != value.getType() && !integer.getType().isIndex()))
    return std::nullopt;
  return integer.getValue().sextOrTrunc(
      value.getType().getIntOrFloatBitWidth());
}

std::optional<APInt> memopt::getConstantIntOrIndex(Value value) {
  if (auto frozen = value.getDefiningOp<LLVM::FreezeOp>())
    value = frozen.getVal();
  APInt index;
  if (value.getType().isIndex() && matchPattern(value, m_ConstantInt(&index)))
    return index;
  return getConstantInt(value);
}

Value memopt::buildPoison(OpBuilder &builder, Location loc, Type type) {
  Region *region = builder.getInsertionBlock()->getParent();
  // A pass that only makes tokens need not have loaded `ub`.
  bool hasUB = type.getContext()->getLoadedDialect<ub::UBDialect>();
  if (hasUB && (!region->getParentOfType<LLVM::LLVMFuncOp>() ||
                !LLVM::isCompatibleType(type)))
    return ub::PoisonOp::create(builder, loc, type);
  return LLVM::PoisonOp::create(builder, loc, type);
}

bool memopt::isPoison(Value value) {
  return isa_and_present<LLVM::PoisonOp, ub::PoisonOp>(value.getDefiningOp());
}
