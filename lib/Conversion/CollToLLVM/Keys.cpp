//===- Keys.cpp - Hash and compare keys -----------------------------------===//
//
// A float key is made canonical before the runtime sees it: -0 becomes +0, and
// every NaN one positive quiet NaN. After that, a key is a list of integers.
// Floats are only handled by their bits, so no type needs a library call.
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"
#include "memopt/Dialect/Coll/IR/Coll.h"

using namespace mlir;

namespace memopt::coll {

using Predicate = LLVM::ICmpPredicate;

Value Emitter::makeCanonical(Type type, Value key) {
  if (auto tuple = dyn_cast<TupleType>(type)) {
    for (auto [number, field] : llvm::enumerate(tuple.getFieldTypes())) {
      if (!isa<FloatType, TupleType>(field))
        continue;
      int64_t position = number;
      Value part = LLVM::ExtractValueOp::create(*this, key, position);
      key = LLVM::InsertValueOp::create(*this, key, makeCanonical(field, part),
                                        ArrayRef(position));
    }
  }
  auto real = dyn_cast<FloatType>(type);
  if (!real)
    return key;
  unsigned width = real.getWidth();
  Type integer = getIntegerType(width);
  auto bitsOf = [&](const APFloat &value) {
    return constant(integer, value.bitcastToAPInt());
  };
  Value bits = LLVM::BitcastOp::create(*this, integer, key);
  Value magnitude = LLVM::AndOp::create(
      *this, bits, constant(integer, APInt::getSignedMaxValue(width)));
  Value zero = constant(integer, APInt::getZero(width));
  Value isZero = compare(Predicate::eq, magnitude, zero);
  Value isNaN = compare(Predicate::ugt, magnitude,
                        bitsOf(APFloat::getInf(real.getFloatSemantics())));
  bits = LLVM::SelectOp::create(*this, isZero, zero, bits);
  bits = LLVM::SelectOp::create(
      *this, isNaN, bitsOf(APFloat::getQNaN(real.getFloatSemantics())), bits);
  return LLVM::BitcastOp::create(*this, type, bits);
}

Value Emitter::spillKey(Type type, Value key) {
  return spill(type, makeCanonical(type, key));
}

void Emitter::loadKeyParts(Type type, Value address,
                           SmallVectorImpl<KeyPart> &parts) {
  if (auto tuple = dyn_cast<TupleType>(type)) {
    for (auto [number, field] : llvm::enumerate(tuple.getFieldTypes()))
      loadKeyParts(field, getField(tuple, address, number), parts);
    return;
  }
  Value bits =
      borrow(isa<FloatType>(type) ? getIntegerType(type.getIntOrFloatBitWidth())
                                  : type,
             address);
  if (isa<LLVM::LLVMPointerType>(bits.getType()))
    bits = LLVM::PtrToIntOp::create(*this, getI64Type(), bits);
  parts.push_back({type, bits});
}

Value Emitter::digestKey(Type type, Value address) {
  SmallVector<KeyPart> parts;
  SmallVector<Value> words;
  loadKeyParts(type, address, parts);
  // Narrow parts share a word.
  unsigned used = 64;
  for (auto [original, part] : parts) {
    unsigned width = part.getType().getIntOrFloatBitWidth();
    for (unsigned offset = 0; offset < width; offset += 64) {
      Value piece = part;
      if (width > 64)
        piece = LLVM::TruncOp::create(
            *this, getI64Type(),
            LLVM::LShrOp::create(
                *this, part, constant(part.getType(), APInt(width, offset))));
      else if (width < 64)
        piece = LLVM::ZExtOp::create(*this, getI64Type(), part);
      unsigned bits = std::min(width - offset, 64U);
      if (used + bits > 64) {
        words.push_back(piece);
        used = bits;
        continue;
      }
      words.back() = LLVM::OrOp::create(
          *this, words.back(), LLVM::ShlOp::create(*this, piece, word(used)));
      used += bits;
    }
  }
  if (words.empty())
    return word(0);
  Value digest = words.front();
  for (Value next : llvm::drop_begin(words))
    digest = call({}, "collCombine", {digest, next});
  return digest;
}

Value Emitter::compareKeys(Type type, Value lhs, Value rhs, bool less) {
  SmallVector<KeyPart> lhsParts, rhsParts;
  loadKeyParts(type, lhs, lhsParts);
  loadKeyParts(type, rhs, rhsParts);

  // Flipping the magnitude of a negative float orders it as a signed integer.
  auto toOrdered = [&](KeyPart part) -> Value {
    if (!isa<FloatType>(part.type))
      return part.bits;
    unsigned width = part.type.getIntOrFloatBitWidth();
    Type integer = part.bits.getType();
    Value sign = LLVM::AShrOp::create(
        *this, part.bits, constant(integer, APInt(width, width - 1)));
    return LLVM::XOrOp::create(
        *this, part.bits,
        LLVM::LShrOp::create(*this, sign, constant(integer, APInt(width, 1))));
  };

  Value result = constant(getI1Type(), APInt(1, !less));
  for (auto [a, b] : llvm::reverse(llvm::zip_equal(lhsParts, rhsParts))) {
    result = LLVM::AndOp::create(*this, compare(Predicate::eq, a.bits, b.bits),
                                 result);
    if (!less)
      continue;
    bool isUnsigned =
        a.type.isInteger(1) || isa<LLVM::LLVMPointerType, RefType>(a.type);
    Value x = toOrdered(a), y = toOrdered(b);
    result = LLVM::OrOp::create(
        *this, compare(isUnsigned ? Predicate::ult : Predicate::slt, x, y),
        result);
  }
  return result;
}

} // namespace memopt::coll
