//===- GEPOffset.cpp - The bytes that a getelementptr adds ----------------===//

#include "memopt/Utils/GEPOffset.h"

#include "memopt/Utils/Constants.h"

using namespace mlir;
using namespace memopt;

std::optional<GEPOffset> memopt::getGEPOffset(LLVM::GEPOp gep,
                                              const Layout &layout) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(gep.getType());
  if (!pointer || pointer.getAddressSpace())
    return std::nullopt;
  GEPOffset offset;
  auto addConstant = [&](int64_t count, int64_t bytes) {
    return !llvm::MulOverflow(count, bytes, bytes) &&
           !llvm::AddOverflow(offset.constant, bytes, offset.constant);
  };
  Type type = gep.getElemType();
  auto dynamic = gep.getDynamicIndices().begin();
  for (auto [position, raw] : llvm::enumerate(gep.getRawConstantIndices())) {
    if (auto record = dyn_cast<LLVM::LLVMStructType>(type);
        record && position) {
      const TypeLayout *fields = layout.get(record);
      if (!fields || !addConstant(1, int64_t(fields->fieldOffsets[raw])))
        return std::nullopt;
      type = record.getBody()[raw];
      continue;
    }
    auto array = position ? dyn_cast<LLVM::LLVMArrayType>(type) : nullptr;
    if (position && !array)
      return std::nullopt;
    type = array ? array.getElementType() : type;
    if (raw == 0)
      continue;
    const TypeLayout *element = layout.get(type);
    if (!element)
      return std::nullopt;
    auto stride = int64_t(element->stride);
    int64_t count = raw;
    if (raw == LLVM::GEPOp::kDynamicIndex) {
      Value index = *dynamic++;
      std::optional<APInt> known = getConstantInt(index);
      if (!known || !known->isSignedIntN(layout.getIndexWidth()) ||
          !known->isSignedIntN(64)) {
        offset.terms.push_back({index, stride, array});
        continue;
      }
      count = known->getSExtValue();
    }
    if (!addConstant(count, stride))
      return std::nullopt;
  }
  return offset;
}
