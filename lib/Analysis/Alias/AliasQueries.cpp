//===- AliasQueries.cpp - Whether two accesses overlap --------------------===//

#include "memopt/Analysis/AliasQueries.h"

#include "memopt/Analysis/ControlFlow/IntegerRanges.h"
#include "memopt/Analysis/Library/Symbols.h"
#include "memopt/Utils/Tbaa.h"

using namespace mlir;
using namespace memopt;

AliasQueries::AliasQueries(ModuleOp module)
    : layout(module), symbols(module),
      mayInterpose(detail::hasSemanticInterposition(module)),
      hasOverlappingViews(mayMakeOverlappingViews(module)) {
  findDistinctArguments(module);
}

/// The function whose argument `value` is, or null.
static LLVM::LLVMFuncOp getArgumentOwner(Value value) {
  auto argument = dyn_cast_if_present<BlockArgument>(value);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return {};
  return dyn_cast<LLVM::LLVMFuncOp>(argument.getOwner()->getParentOp());
}

bool memopt::isParameterWith(Value value, StringRef name) {
  LLVM::LLVMFuncOp function = getArgumentOwner(value);
  return function &&
         function.getArgAttr(cast<BlockArgument>(value).getArgNumber(), name);
}

bool AliasQueries::isOnOwnStack(const Address &address) {
  return address.base &&
         (isa_and_present<mem::AllocaOp, LLVM::AllocaOp>(
              address.base.getDefiningOp()) ||
          isParameterWith(address.base, LLVM::LLVMDialect::getByValAttrName()));
}

static bool isMadeByFunction(const Address &address) {
  return AliasQueries::isOnOwnStack(address) ||
         (address.base && address.base.getDefiningOp<mem::AllocOp>());
}

/// Whether no argument and no global leads to the object, and no other pointer
/// of this kind.
static bool isOwnedByFunction(const Address &address) {
  return isMadeByFunction(address) ||
         isParameterWith(address.base, LLVM::LLVMDialect::getNoAliasAttrName());
}

bool AliasQueries::areInDistinctObjects(const Address &first,
                                        const Address &second) const {
  if (first.hasSameBase(second))
    return false;
  if (first.isInBuffer() || second.isInBuffer())
    return first.isInBuffer() && second.isInBuffer() &&
           areDistinctBuffers(first, second);
  if (first.global && second.global)
    return !detail::mayBeAnotherName(cast<LLVM::GlobalOp>(first.global),
                                     mayInterpose) &&
           !detail::mayBeAnotherName(cast<LLVM::GlobalOp>(second.global),
                                     mayInterpose);
  auto excludes = [](const Address &owned, const Address &other) {
    return isOwnedByFunction(owned) &&
           (other.global || getArgumentOwner(other.base) ||
            isMadeByFunction(other));
  };
  return excludes(first, second) || excludes(second, first);
}

std::optional<int64_t> AliasQueries::getDistance(const Address &from,
                                                 const Address &to) const {
  if (from.isInBuffer() || !from.hasSameBase(to) || from.terms != to.terms)
    return std::nullopt;
  return llvm::SignExtend64(to.offset - from.offset,
                            std::min(layout.getIndexWidth(), 64u));
}

std::optional<uint64_t> AliasQueries::findWithin(const Access &outer,
                                                 const Access &inner) const {
  if (outer.address.isInBuffer())
    return containsBox(outer, inner) ? std::optional(0) : std::nullopt;
  std::optional<int64_t> distance = getDistance(outer.address, inner.address);
  if (!distance || *distance < 0 || !outer.size || !inner.size ||
      uint64_t(*distance) + *inner.size > *outer.size)
    return std::nullopt;
  return *distance;
}

/// For one base and different indices: whether the accesses lie at different
/// places within a stride, as two fields of an array's elements do. Only a
/// power of two survives wrapping.
static bool areInterleaved(const Access &first, const Access &second) {
  uint64_t scales = 0;
  for (const Access *access : {&first, &second})
    for (Address::Term term : access->address.terms)
      scales |= term.scale;
  uint64_t stride = std::min<uint64_t>(scales & -scales, 1 << 16);
  uint64_t gap = (second.address.offset - first.address.offset) & (stride - 1);
  return first.size && second.size && gap >= *first.size &&
         gap + *second.size <= stride;
}

/// Whether `term` is far too small to wrap a 64-bit address.
static bool isNarrow(Address::Term term) {
  Value index = term.index;
  if (auto extension = index.getDefiningOp<LLVM::ZExtOp>())
    index = extension.getArg();
  return index.getType().getIntOrFloatBitWidth() <= 32 && term.scale < 1 << 24;
}

/// For one base: whether the values that the indices can have keep the accesses
/// apart.
static bool areInDistinctRanges(const Access &first, const Access &second,
                                unsigned width) {
  if (!first.size || !second.size || width < 32)
    return false;
  Offsets distance =
      Offsets::exactly(int64_t(second.address.offset - first.address.offset));
  bool mayWrap = false;
  auto addTerms = [&](const Address &own, const Address &other, int64_t sign) {
    for (Address::Term term : own.terms) {
      if (llvm::is_contained(other.terms, term))
        continue;
      Offsets added =
          memopt::detail::getIntegerRange(term.index) * int64_t(term.scale);
      mayWrap |= !added.isBounded() && !isNarrow(term);
      distance = distance + added * sign;
    }
  };
  addTerms(second.address, first.address, 1);
  addTerms(first.address, second.address, -1);
  return (distance.isBounded() || (width == 64 && !mayWrap)) &&
         !Extent::first(first.size)
              .overlaps(Extent::first(second.size) + distance);
}

bool AliasQueries::areDisjoint(const Access &first,
                               const Access &second) const {
  if (first.address.isInBuffer() && first.address.hasSameBase(second.address))
    return areDisjointBoxes(first.address, second.address);
  // A known overlap outranks the types, which punning code gets wrong.
  if (std::optional<int64_t> distance =
          getDistance(first.address, second.address))
    return *distance >= 0 ? first.size && *first.size <= uint64_t(*distance)
                          : second.size && *second.size <= -uint64_t(*distance);
  return areAlwaysDisjoint(first, second) ||
         (first.address.hasSameBase(second.address) &&
          (areInterleaved(first, second) ||
           areInDistinctRanges(first, second, layout.getIndexWidth())));
}

bool AliasQueries::areAlwaysDisjoint(const Access &first,
                                     const Access &second) const {
  return areInDistinctObjects(first.address, second.address) ||
         detail::areDisjointByType(first.tbaa, second.tbaa);
}

/// LLVM makes these when it versions a loop, or expands a copy into one. They
/// hold for one run of that loop, but no declaration says so.
static bool holdsForOneRun(LLVM::AliasScopeAttr scope) {
  StringAttr name = scope.getDomain().getDescription();
  return name && (name == "LVerDomain" || name == "LVDomain" ||
                  name == "MemCopyDomain");
}

/// Whether, in some domain, `excluded` lists every one of `scopes`.
static bool excludesScopes(ArrayAttr excluded, ArrayAttr scopes) {
  if (!excluded || !scopes)
    return false;
  auto all = scopes.getAsRange<LLVM::AliasScopeAttr>();
  return llvm::any_of(all, [&](LLVM::AliasScopeAttr one) {
    return !holdsForOneRun(one) &&
           llvm::all_of(all, [&](LLVM::AliasScopeAttr scope) {
             return scope.getDomain() != one.getDomain() ||
                    llvm::is_contained(excluded, scope);
           });
  });
}

bool AliasQueries::areDisjointByScopes(const Access &first,
                                       const Access &second) {
  return excludesScopes(first.noaliasScopes, second.scopes) ||
         excludesScopes(second.noaliasScopes, first.scopes);
}

bool AliasQueries::hasFinalInitializer(LLVM::GlobalOp global) const {
  return !detail::isImport(global) && !global.getExternallyInitialized() &&
         !detail::isInterposable(global.getLinkage(), global.getDsoLocal(),
                                 mayInterpose);
}

bool AliasQueries::mayTouchErrno(const Access &access) const {
  if (access.address.isInBuffer())
    return true;
  if (auto global = cast_if_present<LLVM::GlobalOp>(access.address.global))
    return global.getSymName() == "errno";
  return !isMadeByFunction(access.address) && access.size.value_or(4) <= 4 &&
         detail::mayAccessPlainInt(access.tbaa);
}

bool AliasQueries::isAlwaysValid(const Access &access,
                                 uint64_t alignment) const {
  const Address &address = access.address;
  if (address.isInBuffer())
    return isAlwaysValidBox(access);
  if (!access.size || !address.terms.empty())
    return false;
  auto fits = [&](Type type, std::optional<uint64_t> objectAlignment) {
    const TypeLayout *object = layout.get(type);
    return object && address.offset <= object->stride &&
           address.offset + *access.size <= object->stride && alignment &&
           address.offset % alignment == 0 &&
           objectAlignment.value_or(object->alignment) >= alignment;
  };
  if (auto global = cast_if_present<LLVM::GlobalOp>(address.global))
    return !detail::isInterposable(global.getLinkage(), global.getDsoLocal(),
                                   mayInterpose) &&
           fits(global.getType(), global.getAlignment());
  auto slot = address.base.getDefiningOp<mem::AllocaOp>();
  return slot && getConstantInt(slot.getArraySize()) == 1 &&
         slot->getBlock()->isEntryBlock() &&
         fits(slot.getElemType(), slot.getAlignment());
}
