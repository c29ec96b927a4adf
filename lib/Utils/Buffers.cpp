//===- Buffers.cpp - Views and layouts of memrefs -------------------------===//

#include "memopt/Utils/Buffers.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace memopt;

/// Unreachable code may hold a cycle of views.
static constexpr unsigned kMaxViews = 64;

bool memopt::isLLVMOp(Operation *op) {
  return isa_and_present<LLVM::LLVMDialect>(op->getDialect());
}

Value memopt::getViewSource(Value value) {
  auto result = dyn_cast<OpResult>(value);
  if (!result || !isBuffer(value))
    return {};
  Operation *op = result.getOwner();
  if (op->hasTrait<OpTrait::DistinctObjectsTrait>())
    return op->getOperand(result.getResultNumber());
  if (op->getNumRegions() || result.getResultNumber())
    return {};
  MemoryModel model = getMemoryModel(op);
  return model.kind == MemoryModel::Kind::View ? model.source : Value();
}

Value memopt::getUnderlyingBuffer(Value buffer) {
  for (unsigned step = 0; step < kMaxViews; ++step) {
    Value source = getViewSource(buffer);
    if (!source)
      break;
    buffer = source;
  }
  return buffer;
}

std::optional<int64_t> memopt::getElementSize(Type type) {
  unsigned bits = type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 0;
  if (bits < 8 || !llvm::isPowerOf2_32(bits))
    return std::nullopt;
  return bits / 8;
}

/// The strides of `type` in bytes, if they are all small and not negative.
static std::optional<SmallVector<int64_t>> getByteStrides(Type type) {
  auto ranked = dyn_cast<MemRefType>(type);
  std::optional<int64_t> size = getElementSize(getElementTypeOrSelf(type));
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (!ranked || !size || failed(ranked.getStridesAndOffset(strides, offset)))
    return std::nullopt;
  for (int64_t &stride : strides) {
    if (!llvm::isUInt<24>(stride))
      return std::nullopt;
    stride *= *size;
  }
  return strides;
}

Offsets memopt::getViewShift(Value view) {
  Operation *op = view.getDefiningOp();
  if (isa<memref::AssumeAlignmentOp, memref::CastOp, memref::CollapseShapeOp,
          memref::DistinctObjectsOp, memref::ExpandShapeOp,
          memref::TransposeOp>(op))
    return {};
  auto subview = dyn_cast<memref::SubViewOp>(op);
  auto strides =
      subview ? getByteStrides(subview.getSourceType()) : std::nullopt;
  if (!strides)
    return Offsets::anywhere();
  Offsets sum;
  for (auto [offset, stride] :
       llvm::zip_equal(subview.getMixedOffsets(), *strides)) {
    std::optional<int64_t> known = getConstantIntValue(offset);
    sum = sum + (known && llvm::isUInt<24>(*known) ? Offsets::exactly(*known)
                                                   : Offsets::onward()) *
                    stride;
  }
  return sum;
}

Extent memopt::getBufferExtent(Value buffer) {
  std::optional<SmallVector<int64_t>> strides =
      getByteStrides(buffer.getType());
  if (!strides)
    return Extent::anywhere();
  auto type = cast<MemRefType>(buffer.getType());
  int64_t size = *getElementSize(type.getElementType());
  for (auto [count, stride] : llvm::zip_equal(type.getShape(), *strides)) {
    if (!llvm::isUInt<24>(count))
      return Extent::onward();
    size += std::max<int64_t>(count - 1, 0) * stride;
  }
  return Extent::first(size);
}

std::optional<bool> memopt::hasDistinctElements(MemRefType type) {
  if (type.getLayout().isIdentity())
    return true;
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (failed(type.getStridesAndOffset(strides, offset)))
    return false;
  bool isKnown = true;
  SmallVector<std::pair<int64_t, int64_t>> dimensions;
  for (auto [stride, count] : llvm::zip_equal(strides, type.getShape())) {
    if (count == 1)
      continue;
    if (ShapedType::isDynamic(stride))
      isKnown = false;
    else
      dimensions.emplace_back(std::abs(stride), count);
  }
  // Each stride must step over all that the smaller ones reach.
  llvm::sort(dimensions);
  uint64_t reach = 0;
  for (auto [stride, count] : dimensions) {
    if (uint64_t(stride) <= reach)
      return false;
    isKnown &= ShapedType::isStatic(count) || stride == dimensions.back().first;
    reach = llvm::SaturatingMultiplyAdd<uint64_t>(
        stride,
        ShapedType::isStatic(count) ? std::max<int64_t>(count - 1, 0) : 1,
        reach);
  }
  return isKnown ? std::optional(true) : std::nullopt;
}

bool memopt::isLinear(AffineExpr expr) {
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return true;
  if (expr.getKind() == AffineExprKind::Add)
    return isLinear(binary.getLHS()) && isLinear(binary.getRHS());
  return expr.getKind() == AffineExprKind::Mul &&
         isa<AffineConstantExpr>(binary.getRHS()) && isLinear(binary.getLHS());
}

int64_t memopt::forEachTerm(AffineExpr expr, AffineMap map, ValueRange operands,
                            function_ref<void(Value, int64_t)> add) {
  // The arithmetic wraps, as that of an index does.
  auto visit = [&](auto &self, AffineExpr part, uint64_t scale) -> uint64_t {
    if (auto constant = dyn_cast<AffineConstantExpr>(part))
      return constant.getValue() * scale;
    if (auto binary = dyn_cast<AffineBinaryOpExpr>(part)) {
      if (part.getKind() == AffineExprKind::Mul)
        return self(self, binary.getLHS(), self(self, binary.getRHS(), scale));
      uint64_t left = self(self, binary.getLHS(), scale);
      return left + self(self, binary.getRHS(), scale);
    }
    auto dimension = dyn_cast<AffineDimExpr>(part);
    add(operands[dimension ? dimension.getPosition()
                           : map.getNumDims() +
                                 cast<AffineSymbolExpr>(part).getPosition()],
        int64_t(scale));
    return 0;
  };
  return int64_t(visit(visit, expr, 1));
}
