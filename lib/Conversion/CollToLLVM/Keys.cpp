//===- Keys.cpp - Pack and hash keys --------------------------------------===//
//
// A float key is made canonical before the runtime sees it: -0 becomes +0, and
// every NaN one positive quiet NaN. After that, a key is a list of integers.
// Floats are only handled by their bits, so no type needs a library call.
//
// A seq in a key is packed, as runtime/Collections/PackedKey.h describes. If
// its elements are plain bytes, it is hashed and compared in that form.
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

Value Emitter::getField(Type tuple, Value address, unsigned field, Form form) {
  return getField(form == Form::Stored ? Layouts::getStoredType(tuple) : tuple,
                  address, field);
}

void Emitter::packKey(Type type, Value from, Value to) {
  if (auto tuple = dyn_cast<TupleType>(type)) {
    for (auto [number, field] : llvm::enumerate(tuple.getFieldTypes())) {
      Value source = getField(tuple, from, number);
      packKey(field, source, getField(tuple, to, number, Form::Stored));
    }
  } else if (isa<SeqType>(type)) {
    Value data = call(type, "value", {from, word(0)});
    Value size = word(layouts.getSize(getElementType(type)));
    call(
        {}, "collPack",
        {to, data, LLVM::MulOp::create(*this, call(type, "size", from), size)});
  } else {
    // A lookup may have been moved to where the program would not run it.
    moveIn(
        type,
        makeCanonical(type, LLVM::FreezeOp::create(*this, borrow(type, from))),
        to);
  }
}

Value Emitter::spillKey(Type type, Value key) {
  if (isFlat(type))
    return spill(type, makeCanonical(type, key));
  Value stored = createSlot(Layouts::getStoredType(type));
  packKey(type, spill(type, key), stored);
  return stored;
}

Value Emitter::getHeader(Type seq, Value address, Form form) {
  if (form == Form::Value)
    return address;
  Value data = call({}, "collPackedData", address);
  Value size = word(layouts.getSize(getElementType(seq)));
  return createView(
      seq, data,
      LLVM::UDivOp::create(*this, call({}, "collPackedBytes", address), size));
}

void Emitter::unpackKey(Type type, Value from, Value to) {
  auto tuple = dyn_cast<TupleType>(type);
  if (!tuple)
    return copyBytes(
        type, isa<SeqType>(type) ? getHeader(type, from, Form::Stored) : from,
        to);
  for (auto [number, field] : llvm::enumerate(tuple.getFieldTypes())) {
    Value source = getField(tuple, from, number, Form::Stored);
    unpackKey(field, source, getField(tuple, to, number));
  }
}

Value Emitter::unpackKey(Type type, Value address) {
  if (isFlat(type))
    return borrow(type, address);
  Value key = createSlot(type);
  unpackKey(type, address, key);
  return borrow(type, key);
}

void Emitter::visitKey(Type type, Value address, Value site) {
  if (auto tuple = dyn_cast<TupleType>(type)) {
    for (auto [number, field] : llvm::enumerate(tuple.getFieldTypes()))
      visitKey(field, getField(tuple, address, number, Form::Stored), site);
  } else if (!isa<SeqType>(type)) {
    visitOwned(type, address, site, {});
  } else if (site) {
    call({}, "collPackedClone", {address, site});
  } else {
    call({}, "collPackedDrop", address);
  }
}

void Emitter::loadKeyParts(Type type, Value address, Form form,
                           SmallVectorImpl<KeyPart> &parts) {
  if (auto tuple = dyn_cast<TupleType>(type)) {
    for (auto [number, field] : llvm::enumerate(tuple.getFieldTypes()))
      loadKeyParts(field, getField(tuple, address, number, form), form, parts);
    return;
  }
  Value bits;
  if (isa<SeqType>(type)) {
    bits = isPlainBytes(getElementType(type))
               ? call({}, "collPackedDigest", address)
               : call(type, "digest", getHeader(type, address, form));
  } else if (auto opaque = dyn_cast<OpaqueType>(type)) {
    bits = call({}, "collOpaqueDigest",
                {borrow(type, address),
                 getUserFunction(opaque.getHash(), getI64Type(), 1)});
  } else if (isa<FloatType>(type)) {
    Type integer = getIntegerType(type.getIntOrFloatBitWidth());
    bits =
        form == Form::Stored
            ? borrow(integer, address)
            : LLVM::BitcastOp::create(
                  *this, integer, makeCanonical(type, borrow(type, address)));
  } else {
    bits = borrow(type, address);
  }
  if (isa<LLVM::LLVMPointerType>(bits.getType()))
    bits = LLVM::PtrToIntOp::create(*this, getI64Type(), bits);
  parts.push_back({type, bits});
}

Value Emitter::digestKey(Type type, Value address, Form form) {
  SmallVector<KeyPart> parts;
  SmallVector<Value> words;
  loadKeyParts(type, address, form, parts);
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

} // namespace memopt::coll
