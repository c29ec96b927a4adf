//===- Compare.cpp - Equality and order of values -------------------------===//
//
// Scalars, and tuples of them, are compared without a branch. Any other tuple
// or array is compared by a function of its own, which stops at the first part
// that differs. The runtime compares collections, and calls back for their
// elements.
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"
#include "memopt/Dialect/Coll/IR/Coll.h"

using namespace mlir;

namespace memopt::coll {

using Predicate = LLVM::ICmpPredicate;

Value Emitter::toOrdered(const KeyPart &part) {
  if (part.type.isInteger(1) || isa<LLVM::LLVMPointerType, RefType>(part.type))
    return part.bits;
  Type integer = part.bits.getType();
  unsigned width = integer.getIntOrFloatBitWidth();
  Value flipped = constant(integer, APInt::getSignMask(width));
  // The magnitude of a negative float is flipped too.
  if (isa<FloatType>(part.type))
    flipped = LLVM::OrOp::create(
        *this, flipped,
        LLVM::AShrOp::create(*this, part.bits,
                             constant(integer, APInt(width, width - 1))));
  return LLVM::XOrOp::create(*this, part.bits, flipped);
}

Value Emitter::compareFlat(Type type, Value lhs, Value rhs, Form form,
                           bool less) {
  SmallVector<KeyPart> lhsParts, rhsParts;
  loadKeyParts(type, lhs, form, lhsParts);
  loadKeyParts(type, rhs, form, rhsParts);
  // One comparison of two words takes fewer steps than one for each part.
  unsigned width = 0;
  for (const KeyPart &part : lhsParts)
    width += part.bits.getType().getIntOrFloatBitWidth();
  if (less && lhsParts.size() > 1 && width <= 128) {
    Type wide = getIntegerType(width <= 64 ? 64 : 128);
    auto concatenate = [&](ArrayRef<KeyPart> parts) {
      Value all = LLVM::ZeroOp::create(*this, wide);
      for (const KeyPart &part : parts) {
        APInt shift(wide.getIntOrFloatBitWidth(),
                    part.bits.getType().getIntOrFloatBitWidth());
        all = LLVM::ShlOp::create(*this, all, constant(wide, shift));
        all = LLVM::OrOp::create(
            *this, all, LLVM::ZExtOp::create(*this, wide, toOrdered(part)));
      }
      return all;
    };
    Value first = concatenate(lhsParts);
    return compare(Predicate::ult, first, concatenate(rhsParts));
  }
  Value result = flag(!less);
  for (auto [a, b] : llvm::reverse(llvm::zip_equal(lhsParts, rhsParts))) {
    result = LLVM::AndOp::create(*this, compare(Predicate::eq, a.bits, b.bits),
                                 result);
    if (!less)
      continue;
    Value x = toOrdered(a), y = toOrdered(b);
    result = LLVM::OrOp::create(*this, compare(Predicate::ult, x, y), result);
  }
  return result;
}

Value Emitter::compareParts(Type type, Value lhs, Value rhs, Form form,
                            Value pending, bool orders) {
  std::string name =
      (Twine(orders ? "order" : "equal") + (form == Form::Stored ? "Keys" : ""))
          .str();
  Type result = orders ? getI32Type() : getI1Type();
  auto buildBody = [&](Emitter &emitter, ValueRange arguments) -> Value {
    Value neutral = emitter.constant(
        result, APInt(result.getIntOrFloatBitWidth(), !orders));
    Block *exit = emitter.function.addBlock();
    auto comparePart = [&](Type part, Value a, Value b) {
      Value outcome = orders ? emitter.order(part, a, b, form)
                             : emitter.isEqual(part, a, b, form, arguments[2]);
      Block *next = emitter.function.addBlock();
      LLVM::CondBrOp::create(emitter,
                             emitter.compare(Predicate::eq, outcome, neutral),
                             next, ValueRange(), exit, outcome);
      emitter.setInsertionPointToEnd(next);
    };
    if (auto tuple = dyn_cast<TupleType>(type)) {
      for (auto [number, field] : llvm::enumerate(tuple.getFieldTypes())) {
        Value a = emitter.getField(tuple, arguments[0], number, form);
        comparePart(field, a,
                    emitter.getField(tuple, arguments[1], number, form));
      }
    } else {
      emitter.forEachPosition(type, [&](Value position) {
        Value a = emitter.getElement(type, arguments[0], position);
        comparePart(getElementType(type), a,
                    emitter.getElement(type, arguments[1], position));
      });
    }
    LLVM::BrOp::create(emitter, neutral, exit);
    emitter.setInsertionPointToEnd(exit);
    return exit->addArgument(result, emitter.getLoc());
  };
  return callHelper(type, name, result, {lhs, rhs, pending ? pending : null()},
                    buildBody);
}

Value Emitter::isEqual(Type type, Value lhs, Value rhs, Form form,
                       Value pending) {
  if (isa<NoneType>(type))
    return flag(true);
  if (isFlat(type))
    return compareFlat(type, lhs, rhs, form, /*less=*/false);
  if (auto opaque = dyn_cast<OpaqueType>(type))
    return call({}, "collOpaqueEqual",
                {borrow(type, lhs), borrow(type, rhs),
                 getUserFunction(opaque.getEqual(), getI1Type(), 2),
                 getUserFunction(opaque.getLess(), getI1Type(), 2)});
  if (!isCollection(type))
    return compareParts(type, lhs, rhs, form, pending, /*orders=*/false);
  if (form == Form::Stored && isPlainBytes(getElementType(type)))
    return call({}, "collPackedEqual", {lhs, rhs});
  lhs = getHeader(type, lhs, form);
  return callVisit(type, "equal", lhs, getHeader(type, rhs, form), pending);
}

Value Emitter::isLess(Type type, Value lhs, Value rhs, Form form) {
  if (isFlat(type))
    return compareFlat(type, lhs, rhs, form, /*less=*/true);
  if (auto opaque = dyn_cast<OpaqueType>(type))
    return call({}, "collOpaqueLess",
                {borrow(type, lhs), borrow(type, rhs),
                 getUserFunction(opaque.getLess(), getI1Type(), 2)});
  Value sign = order(type, lhs, rhs, form);
  return compare(Predicate::slt, sign, constant(getI32Type(), APInt(32, 0)));
}

Value Emitter::order(Type type, Value lhs, Value rhs, Form form) {
  if (isFlat(type) || isa<OpaqueType>(type)) {
    Value below =
        LLVM::ZExtOp::create(*this, getI32Type(), isLess(type, lhs, rhs, form));
    // NOLINTNEXTLINE(readability-suspicious-call-argument)
    Value above =
        LLVM::ZExtOp::create(*this, getI32Type(), isLess(type, rhs, lhs, form));
    return LLVM::SubOp::create(*this, above, below);
  }
  if (!isCollection(type))
    return compareParts(type, lhs, rhs, form, {}, /*orders=*/true);
  if (form == Form::Stored && isString(type))
    return call({}, "collPackedOrder", {lhs, rhs});
  return call(type, "order",
              {getHeader(type, lhs, form), getHeader(type, rhs, form)});
}

/// Adds the scalars of `type` to `word`. Returns false unless they all fit.
static bool fillSortWord(SortWord &word, Type type,
                         SmallVector<unsigned, 2> fields, unsigned &room) {
  if (auto tuple = dyn_cast<TupleType>(type)) {
    fields.push_back(0);
    for (Type field : tuple.getFieldTypes()) {
      if (!fillSortWord(word, field, fields, room))
        return false;
      ++fields.back();
    }
    return true;
  }
  if (!room || (!isFlat(type) && !isString(type)))
    return false;
  unsigned width = type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 64;
  word.parts.push_back({fields, std::min(width, room)});
  room -= word.parts.back().bits;
  return word.parts.back().bits == width && !isString(type);
}

SortWord::SortWord(Type type) {
  unsigned room = 64;
  isExact = fillSortWord(*this, type, {}, room) && !parts.empty();
}

Value Emitter::getSortWord(Type type, Value address) {
  Value result;
  for (const SortWord::Part &part : SortWord(type).parts) {
    Type leaf = type;
    Value place = address, bits;
    for (unsigned field : part.fields) {
      place = getField(leaf, place, field);
      leaf = getPartType(leaf, field);
    }
    if (isString(leaf)) {
      bits = call(
          {}, "collPrefix",
          {call(leaf, "value", {place, word(0)}), call(leaf, "size", place)});
    } else {
      SmallVector<KeyPart, 1> scalar;
      loadKeyParts(leaf, place, Form::Value, scalar);
      bits = toOrdered(scalar.front());
    }
    unsigned width = bits.getType().getIntOrFloatBitWidth();
    bits = LLVM::LShrOp::create(
        *this, bits, constant(bits.getType(), APInt(width, width - part.bits)));
    if (width > 64)
      bits = LLVM::TruncOp::create(*this, getI64Type(), bits);
    else if (width < 64)
      bits = LLVM::ZExtOp::create(*this, getI64Type(), bits);
    result =
        result ? LLVM::OrOp::create(
                     *this, LLVM::ShlOp::create(*this, result, word(part.bits)),
                     bits)
               : bits;
  }
  return result ? result : word(0);
}

} // namespace memopt::coll
