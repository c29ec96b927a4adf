//===- LargeZeros.cpp - Import a zeroed aggregate as one op ---------------===//

#include "LargeZeros.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/Constants.h"

using namespace mlir;

/// The most elements that upstream may visit in one array.
static constexpr uint64_t kLongestZeroArray = 64;

// These two must agree.
static bool holdsLongArray(llvm::Type *type) {
  if (type->isArrayTy() && type->getArrayNumElements() > kLongestZeroArray)
    return true;
  return type->isAggregateType() &&
         llvm::any_of(type->subtypes(),
                      [](llvm::Type *part) { return holdsLongArray(part); });
}
static bool holdsLongArray(Type type) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return array.getNumElements() > kLongestZeroArray ||
           holdsLongArray(array.getElementType());
  auto record = dyn_cast<LLVM::LLVMStructType>(type);
  return record && llvm::any_of(record.getBody(),
                                [](Type part) { return holdsLongArray(part); });
}

llvm::Constant *memopt::detail::getZeroStandIn(llvm::Value *value) {
  if (!isa<llvm::ConstantAggregateZero, llvm::PoisonValue>(value) ||
      !holdsLongArray(value->getType()))
    return nullptr;
  return isa<llvm::PoisonValue>(value)
             ? llvm::UndefValue::get(value->getType())
             : llvm::PoisonValue::get(value->getType());
}

void memopt::detail::restoreLargeZeros(ModuleOp view) {
  IRRewriter rewriter(view.getContext());
  view.walk([&](LLVM::PoisonOp standIn) {
    if (!holdsLongArray(standIn.getType()))
      return;
    rewriter.setInsertionPoint(standIn);
    rewriter.replaceOpWithNewOp<LLVM::ZeroOp>(standIn, standIn.getType());
  });
}
