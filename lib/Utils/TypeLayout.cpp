//===- TypeLayout.cpp - Sizes and offsets of LLVM types -------------------===//
//
// A module with no data layout gets its target's later. It is taken to have
// 64-bit pointers, and only types that need no padding have a known layout.
//
//===----------------------------------------------------------------------===//

#include "memopt/Utils/TypeLayout.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Host.h"

#include <mutex>

using namespace mlir;
using namespace memopt;

llvm::Triple memopt::getTriple(ModuleOp module) {
  auto name = module->getAttrOfType<StringAttr>(
      LLVM::LLVMDialect::getTargetTripleAttrName());
  return llvm::Triple(
      name && !name.empty() ? name.str() : llvm::sys::getDefaultTargetTriple());
}

Layout::Layout(ModuleOp module) : dataLayout(module) {
  // An import always has a specification, but LLVM's default one stands for
  // none. It shows by having no stack alignment and no mangling.
  hasSpecification =
      module.getDataLayoutSpec() &&
      (dataLayout.getManglingMode() || dataLayout.getStackAlignment());
  auto endianness = dyn_cast_if_present<StringAttr>(dataLayout.getEndianness());
  littleEndian = hasSpecification && endianness && endianness == "little";
  auto pointer = LLVM::LLVMPointerType::get(module.getContext());
  pointerWidth = dataLayout.getTypeSizeInBits(pointer);
  indexWidth = dataLayout.getTypeIndexBitwidth(pointer).value_or(pointerWidth);

  // Export prefers this attribute to the specification.
  auto text = module->getAttrOfType<StringAttr>(
      LLVM::LLVMDialect::getDataLayoutAttrName());
  if (!text || text.empty())
    return;
  hasSpecification = false;
  if (auto parsed = llvm::expectedToOptional(llvm::DataLayout::parse(text))) {
    littleEndian = parsed->isLittleEndian();
    pointerWidth = parsed->getPointerSizeInBits();
    indexWidth = parsed->getIndexSizeInBits(0);
  }
}

std::optional<TypeLayout> Layout::computeScalar(Type type) const {
  uint64_t bits = 0;
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    bits = pointer.getAddressSpace() == 0 ? pointerWidth : 0;
  else if (type.isIntOrFloat())
    bits = type.getIntOrFloatBitWidth();
  if (!bits)
    return std::nullopt;
  uint64_t size = llvm::divideCeil(bits, 8);
  // MLIR and LLVM round an unlisted integer width differently.
  if (!llvm::isPowerOf2_64(size) && !(hasSpecification && type.isF80()))
    return std::nullopt;
  uint64_t alignment =
      hasSpecification ? dataLayout.getTypeABIAlignment(type) : size;
  return TypeLayout{size, llvm::alignTo(size, alignment), alignment};
}

std::optional<TypeLayout> Layout::compute(Type type) const {
  // Far above any real object, and low enough for sums not to overflow.
  constexpr uint64_t kLimit = uint64_t(1) << 48;
  if (auto vector = dyn_cast<VectorType>(type)) {
    Type scalar = vector.getElementType();
    const TypeLayout *element = getLocked(scalar);
    if (!element || vector.isScalable() || vector.getRank() != 1 ||
        (scalar.isIntOrFloat() &&
         scalar.getIntOrFloatBitWidth() != element->stride * 8))
      return std::nullopt;
    // MLIR does not know how the target aligns vectors, so a struct that holds
    // one has no known layout.
    uint64_t size = element->stride * vector.getNumElements();
    if (!llvm::isPowerOf2_64(size))
      return std::nullopt;
    return TypeLayout{size, size, /*alignment=*/0};
  }
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    const TypeLayout *element = getLocked(array.getElementType());
    uint64_t size = element ? llvm::SaturatingMultiply<uint64_t>(
                                  element->stride, array.getNumElements())
                            : kLimit;
    if (size >= kLimit)
      return std::nullopt;
    return TypeLayout{size, size, element->alignment};
  }
  auto record = dyn_cast<LLVM::LLVMStructType>(type);
  if (!record)
    return computeScalar(type);
  if (record.isOpaque())
    return std::nullopt;

  TypeLayout layout{0, 0, 1};
  uint64_t unpadded = 0;
  for (Type member : record.getBody()) {
    const TypeLayout *field = getLocked(member);
    uint64_t alignment = !field ? 0 : record.isPacked() ? 1 : field->alignment;
    if (!alignment || layout.stride >= kLimit)
      return std::nullopt;
    layout.fieldOffsets.push_back(llvm::alignTo(layout.stride, alignment));
    layout.stride = layout.fieldOffsets.back() + field->stride;
    layout.alignment = std::max(layout.alignment, alignment);
    unpadded += field->stride;
  }
  layout.storeSize = layout.stride =
      llvm::alignTo(layout.stride, layout.alignment);
  if (!hasSpecification && layout.stride != unpadded)
    return std::nullopt;
  return layout;
}

const TypeLayout *Layout::getLocked(Type type) const {
  if (auto [entry, isNew] = cache.try_emplace(type); !isNew)
    return entry->second.get();
  std::optional<TypeLayout> layout = compute(type);
  if (!layout)
    return nullptr;
  return (cache[type] = std::make_unique<TypeLayout>(std::move(*layout))).get();
}

const TypeLayout *Layout::get(Type type) const {
  {
    std::shared_lock lock(mutex);
    if (auto found = cache.find(type); found != cache.end())
      return found->second.get();
  }
  std::unique_lock lock(mutex);
  return getLocked(type);
}
