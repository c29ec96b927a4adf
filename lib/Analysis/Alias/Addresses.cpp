//===- Addresses.cpp - Take an address apart ------------------------------===//
//
// All arithmetic is modulo the width of an address, so `inbounds` is not
// needed. A narrower index is sign-extended, so it is opened only where it has
// `nsw`.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Utils/GEPOffset.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace memopt;

/// How many ops deep an address is followed.
static constexpr unsigned kDepth = 12;

SmallVector<Value, 2> Address::getValues() const {
  SmallVector<Value, 2> values;
  if (base)
    values.push_back(base);
  for (const Term &term : terms)
    values.push_back(term.index);
  for (const Subscript &subscript : subscripts) {
    for (const Term &term :
         llvm::concat<const Term>(subscript.terms, subscript.restOperands))
      values.push_back(term.index);
    if (subscript.dynamicCount)
      values.push_back(subscript.dynamicCount);
  }
  return values;
}

llvm::hash_code memopt::hash_value(const Address &address) {
  auto hash = llvm::hash_combine(address.base, address.global, address.offset);
  for (auto [index, scale] : address.terms)
    hash = llvm::hash_combine(hash, index, scale);
  for (const Address::Subscript &subscript : address.subscripts) {
    hash = llvm::hash_combine(hash, subscript.offset, subscript.rest);
    for (auto [index, scale] : subscript.terms)
      hash = llvm::hash_combine(hash, index, scale);
  }
  return hash;
}

static std::optional<uint64_t> getConstant(Value value) {
  std::optional<APInt> constant = getConstantInt(value);
  if (!constant)
    return std::nullopt;
  return constant->sextOrTrunc(64).getZExtValue();
}

void AliasQueries::addIndex(Address &address, Value index,
                            uint64_t scale) const {
  for (unsigned depth = 0; depth < kDepth; ++depth) {
    if (std::optional<uint64_t> constant = getConstant(index)) {
      address.offset += *constant * scale;
      return;
    }
    Operation *op = index.getDefiningOp();
    auto zext = dyn_cast_if_present<LLVM::ZExtOp>(op);
    if (isa_and_present<LLVM::SExtOp>(op) || (zext && zext.getNonNeg())) {
      index = op->getOperand(0);
      continue;
    }
    if (!isa_and_present<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp>(op))
      break;
    std::optional<uint64_t> constant = getConstant(op->getOperand(1));
    if (!constant ||
        (index.getType().getIntOrFloatBitWidth() < layout.getIndexWidth() &&
         !cast<LLVM::IntegerOverflowFlagsInterface>(op).hasNoSignedWrap()))
      break;
    if (isa<LLVM::MulOp>(op))
      scale *= *constant;
    else
      address.offset += (isa<LLVM::AddOp>(op) ? *constant : -*constant) * scale;
    index = op->getOperand(0);
  }
  address.terms.push_back({index, scale});
}

bool AliasQueries::addIndices(Address &address, LLVM::GEPOp gep) const {
  std::optional<GEPOffset> offset = getGEPOffset(gep, layout);
  if (!offset || layout.getIndexWidth() > 64)
    return false;
  address.offset += offset->constant;
  for (const GEPOffset::Term &term : offset->terms)
    addIndex(address, term.index, term.stride);
  return true;
}

void AliasQueries::addPointer(Address &address, Value pointer) const {
  for (unsigned depth = 0; depth < kDepth; ++depth) {
    auto gep = pointer.getDefiningOp<LLVM::GEPOp>();
    if (!gep || !addIndices(address, gep))
      break;
    pointer = gep.getBase();
  }
  // A function stays on one thread, so a thread-local has one address in it.
  Value named = pointer;
  if (auto local = pointer.getDefiningOp<LLVM::ThreadlocalAddressOp>())
    named = local.getGlobal();
  if (auto symbol = named.getDefiningOp<LLVM::AddressOfOp>())
    address.global = dyn_cast_if_present<LLVM::GlobalOp>(
        symbols.lookup(symbol.getGlobalNameAttr().getAttr()));
  if (!address.global)
    address.base = pointer;
}

void AliasQueries::normalize(Address &address) const {
  unsigned width = std::min(layout.getIndexWidth(), 64u);
  address.offset = llvm::SignExtend64(address.offset, width);
  llvm::sort(address.terms, [](const Address::Term &a, const Address::Term &b) {
    return std::less<>()(a.index.getImpl(), b.index.getImpl());
  });
  for (size_t i = 1; i < address.terms.size(); ++i)
    if (address.terms[i].index == address.terms[i - 1].index)
      address.terms[i].scale += std::exchange(address.terms[i - 1].scale, 0);
  llvm::erase_if(address.terms, [](Address::Term term) { return !term.scale; });
}

Address AliasQueries::decompose(Value pointer) const {
  if (auto element = pointer.getDefiningOp<mem::ElementOp>())
    return getAccess(element.getUse()).address;
  Address address;
  addPointer(address, pointer);
  normalize(address);
  return address;
}

Address AliasQueries::substitute(const Address &address,
                                 function_ref<Value(Value)> replace) const {
  if (address.isInBuffer()) {
    Address result = address;
    substituteSubscripts(result, replace);
    return result;
  }
  Address result{{}, address.global, address.offset};
  if (address.base)
    addPointer(result, replace(address.base));
  for (auto [index, scale] : address.terms)
    addIndex(result, replace(index), scale);
  normalize(result);
  return result;
}

std::optional<uint64_t> AliasQueries::getSize(Type type) const {
  if (type.isIntOrFloat())
    return llvm::divideCeil(type.getIntOrFloatBitWidth(), 8);
  const TypeLayout *known = layout.get(type);
  return known ? std::optional(known->storeSize) : std::nullopt;
}

template <typename OpT>
Access AliasQueries::makeAccess(OpT op, Value pointer,
                                std::optional<uint64_t> size) const {
  if (auto element = pointer.getDefiningOp<mem::ElementOp>())
    return getAccess(element.getUse());
  return {decompose(pointer),
          size,
          op.getTbaaAttr(),
          op.getAliasScopesAttr(),
          op.getNoaliasScopesAttr(),
          /*view=*/{},
          /*type=*/{},
          pointer};
}

static std::optional<uint64_t> getLength(Value length) {
  std::optional<uint64_t> constant = getConstant(length);
  return constant && llvm::isUInt<48>(*constant) ? constant : std::nullopt;
}

bool memopt::isVolatileOrAtomic(Operation *op) {
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<LLVM::LoadOp, LLVM::StoreOp>([](auto access) {
        return access.getVolatile_() ||
               access.getOrdering() != LLVM::AtomicOrdering::not_atomic;
      })
      .Case<LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemsetOp>(
          [](auto fill) { return fill.getIsVolatile(); })
      .Default(false);
}

std::optional<Access> AliasQueries::getRead(Operation *op) const {
  if (isVolatileOrAtomic(op))
    return std::nullopt;
  return llvm::TypeSwitch<Operation *, std::optional<Access>>(op)
      .Case<mem::LoadOp, LLVM::LoadOp>([&](auto load) {
        return makeAccess(load, load.getAddr(), getSize(load.getType()));
      })
      .Case<mem::MemcpyOp, mem::MemmoveOp, LLVM::MemcpyOp, LLVM::MemmoveOp>(
          [&](auto copy) {
            return makeAccess(copy, copy.getSrc(), getLength(copy.getLen()));
          })
      .Default(std::nullopt);
}

std::optional<Access> AliasQueries::getWrite(Operation *op) const {
  if (isVolatileOrAtomic(op))
    return std::nullopt;
  return llvm::TypeSwitch<Operation *, std::optional<Access>>(op)
      .Case<mem::StoreOp, LLVM::StoreOp>([&](auto store) {
        return makeAccess(store, store.getAddr(),
                          getSize(store.getValue().getType()));
      })
      .Case<mem::MemcpyOp, mem::MemmoveOp, mem::MemsetOp, LLVM::MemcpyOp,
            LLVM::MemmoveOp, LLVM::MemsetOp>([&](auto fill) {
        return makeAccess(fill, fill.getDst(), getLength(fill.getLen()));
      })
      .Case([&](mem::WrapOp wrap) -> std::optional<Access> {
        MemoryModel model = wrap.getModel();
        auto writes = llvm::make_filter_range(
            model.uses, [](const BufferUse &use) { return use.writes; });
        if (!model.onlyAccesses() || wrap.takesIO() ||
            !wrap.getValueResults().empty() ||
            !llvm::hasSingleElement(writes) ||
            writes.begin()->coverage != BufferUse::Coverage::All)
          return std::nullopt;
        return getAccess(*writes.begin());
      })
      .Default(std::nullopt);
}
