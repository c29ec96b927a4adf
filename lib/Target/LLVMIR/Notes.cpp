//===- Notes.cpp - What an op lacks of its instruction --------------------===//
//
// A note is a DILocation, or `!{place, shape, entry...}` with these entries:
//
//   !{"metadata", kind, node}    !{"flags", bits}    !{"tail", kind}
//   !{"attribute", index, name, value...}    !{"block", number}
//
// A pass may copy a location or an attribute to another kind of op, so entries
// apply only to an instruction of the same shape.
//
//===----------------------------------------------------------------------===//

#include "Notes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/ConstantRangeList.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace memopt::detail;

using Entries = SmallVector<Metadata *, 4>;

//===----------------------------------------------------------------------===//
// Attributes
//===----------------------------------------------------------------------===//

static MDNode *encode(LLVMContext &context, unsigned index,
                      Attribute attribute) {
  Entries parts = {MDString::get(context, "attribute"),
                   toMetadata(context, index)};
  auto addRange = [&](const ConstantRange &range) {
    for (const APInt &bound : {range.getLower(), range.getUpper()})
      parts.push_back(
          ConstantAsMetadata::get(ConstantInt::get(context, bound)));
  };
  if (attribute.isStringAttribute()) {
    parts.push_back(MDString::get(context, attribute.getKindAsString()));
    parts.push_back(MDString::get(context, attribute.getValueAsString()));
    return MDTuple::get(context, parts);
  }
  parts.push_back(toMetadata(context, attribute.getKindAsEnum()));
  if (attribute.isIntAttribute())
    parts.push_back(toMetadata(context, attribute.getValueAsInt()));
  else if (attribute.isTypeAttribute())
    parts.push_back(
        ConstantAsMetadata::get(PoisonValue::get(attribute.getValueAsType())));
  else if (attribute.isConstantRangeAttribute())
    addRange(attribute.getValueAsConstantRange());
  else if (attribute.isConstantRangeListAttribute())
    for_each(attribute.getValueAsConstantRangeList(), addRange);
  return MDTuple::get(context, parts);
}

static Attribute decode(const MDNode *entry) {
  LLVMContext &context = entry->getContext();
  if (isa<MDString>(entry->getOperand(2)))
    return Attribute::get(context, getString(entry, 2), getString(entry, 3));
  auto kind = static_cast<Attribute::AttrKind>(getNumber(entry, 2));
  if (Attribute::isEnumAttrKind(kind))
    return Attribute::get(context, kind);
  if (Attribute::isIntAttrKind(kind))
    return Attribute::get(context, kind, getNumber(entry, 3));
  if (Attribute::isTypeAttrKind(kind))
    return Attribute::get(
        context, kind, cast<ValueAsMetadata>(entry->getOperand(3))->getType());
  auto getBound = [&](unsigned index) {
    return mdconst::extract<ConstantInt>(entry->getOperand(index))->getValue();
  };
  SmallVector<ConstantRange> ranges;
  for (unsigned i = 3; i < entry->getNumOperands(); i += 2)
    ranges.emplace_back(getBound(i), getBound(i + 1));
  return Attribute::isConstantRangeAttrKind(kind)
             ? Attribute::get(context, kind, ranges.front())
             : Attribute::get(context, kind, ranges);
}

/// Adds the attribute in `entry`, unless MLIR has given one of its kind.
/// Upstream's `memory` is not the call's own, so that is always replaced.
static AttributeList addAttribute(AttributeList list, const MDNode *entry) {
  unsigned index = getNumber(entry, 1);
  Attribute attribute = decode(entry);
  if (!attribute.isStringAttribute() &&
      !attribute.hasAttribute(Attribute::Memory) &&
      list.hasAttributeAtIndex(index, attribute.getKindAsEnum()))
    return list;
  // A pass may have found that nothing is written, and LLVM rejects the pair.
  if (attribute.hasAttribute(Attribute::Writable) &&
      !isModSet(list.getMemoryEffects().getModRef(IRMemLocation::ArgMem)))
    return list;
  return list.addAttributeAtIndex(entry->getContext(), index, attribute);
}

/// Adds an entry for each attribute of a parameter or result that `op` lacks.
static void addLostParameterAttributes(LLVMContext &context, AttributeList list,
                                       mlir::Operation *op, Entries &entries) {
  for (unsigned index : list.indexes()) {
    if (index == AttributeList::FunctionIndex)
      continue;
    bool isResult = index == AttributeList::ReturnIndex;
    auto all = op->getAttrOfType<mlir::ArrayAttr>(isResult ? "res_attrs"
                                                           : "arg_attrs");
    unsigned position = isResult ? 0 : index - AttributeList::FirstArgIndex;
    auto kept = all && position < all.size()
                    ? cast<mlir::DictionaryAttr>(all[position])
                    : nullptr;
    for (Attribute attribute : list.getAttributes(index)) {
      SmallString<32> name("llvm.");
      if (attribute.hasAttribute(Attribute::Captures))
        name += "nocapture";
      else if (!attribute.isStringAttribute())
        name += Attribute::getNameFromAttrKind(attribute.getKindAsEnum());
      if (!kept || !kept.contains(name))
        entries.push_back(encode(context, index, attribute));
    }
  }
}

MDNode *memopt::detail::noteLostAttributes(const Function &function,
                                           mlir::Operation *op) {
  Entries entries;
  addLostParameterAttributes(function.getContext(), function.getAttributes(),
                             op, entries);
  return entries.empty() ? nullptr
                         : MDTuple::get(function.getContext(), entries);
}

AttributeList memopt::detail::addLostAttributes(AttributeList attributes,
                                                MDNode *note) {
  for (const MDOperand &entry : note->operands())
    attributes = addAttribute(attributes, cast<MDNode>(entry));
  return attributes;
}

//===----------------------------------------------------------------------===//
// From an instruction to its op
//===----------------------------------------------------------------------===//

static uint64_t getShape(const Instruction &instruction) {
  uint64_t shape = instruction.getOpcode();
  if (auto *call = dyn_cast<CallBase>(&instruction))
    shape |= uint64_t(call->getIntrinsicID()) << 8 | uint64_t(call->arg_size())
                                                         << 32;
  return shape;
}

static MDNode *makeNote(const Instruction &instruction, DILocation *place,
                        const Entries &entries) {
  if (entries.empty())
    return place;
  LLVMContext &context = instruction.getContext();
  Entries parts = {place, toMetadata(context, getShape(instruction))};
  parts.append(entries);
  return MDTuple::get(context, parts);
}

static MDNode *makeEntry(LLVMContext &context, StringRef tag, uint64_t value) {
  return MDTuple::get(
      context, {MDString::get(context, tag), toMetadata(context, value)});
}

static MDNode *makeEntry(unsigned kind, MDNode *node) {
  // Only the fixed kinds have the same number in every context.
  LLVMContext &context = node->getContext();
  Metadata *name = toMetadata(context, kind);
  if (kind > LLVMContext::MD_DIAssignID) {
    SmallVector<StringRef, 64> names;
    context.getMDKindNames(names);
    name = MDString::get(context, names[kind]);
  }
  return MDTuple::get(context,
                      {MDString::get(context, "metadata"), name, node});
}

static bool isValueFact(unsigned kind) {
  return is_contained<unsigned>({LLVMContext::MD_range, LLVMContext::MD_nonnull,
                                 LLVMContext::MD_noundef, LLVMContext::MD_align,
                                 LLVMContext::MD_dereferenceable,
                                 LLVMContext::MD_dereferenceable_or_null,
                                 LLVMContext::MD_noalias_addrspace},
                                kind);
}

static void addCallEntries(const CallBase &call, mlir::Operation *op,
                           Entries &entries) {
  LLVMContext &context = call.getContext();
  // Upstream gives a call its callee's effects, which LLVM would then not keep
  // up to date.
  auto plain = dyn_cast<mlir::LLVM::CallOp>(op);
  if (plain && !call.getAttributes().hasFnAttr(Attribute::Memory))
    plain.removeMemoryEffectsAttr();
  for (Attribute attribute : call.getAttributes().getFnAttrs())
    if (!plain || !plain.getNoUnwind() ||
        !attribute.hasAttribute(Attribute::NoUnwind))
      entries.push_back(
          encode(context, AttributeList::FunctionIndex, attribute));
  addLostParameterAttributes(context, call.getAttributes(), op, entries);
  auto *direct = dyn_cast<CallInst>(&call);
  if (direct && !plain && direct->getTailCallKind() != CallInst::TCK_None)
    entries.push_back(makeEntry(context, "tail", direct->getTailCallKind()));

  auto mark = mlir::UnitAttr::get(op->getContext());
  if (call.getAttributes().hasFnAttr(Attribute::NoBuiltin))
    op->setDiscardableAttr(kNoBuiltinAttr, mark);
  if (call.getAttributes().hasFnAttr(Attribute::Builtin))
    op->setDiscardableAttr(kBuiltinAttr, mark);
  if (any_of(seq(call.arg_size()), [&](unsigned index) {
        return call.paramHasAttr(index, Attribute::DeadOnReturn);
      }))
    op->setDiscardableAttr(kDeadOnReturnAttr, mark);
  if (call.hasFnAttr(Attribute::ReturnsTwice))
    op->setDiscardableAttr(kReturnsTwiceAttr, mark);
}

static bool losesFlags(const Instruction &instruction, mlir::Operation *op) {
  return instruction.getRawSubclassOptionalData() &&
         (isa<ICmpInst>(instruction) ||
          (isa<FPMathOperator>(instruction) &&
           !isa_and_present<mlir::LLVM::FastmathFlagsInterface>(op)));
}

static MDNode *makeFlagsEntry(const Instruction &instruction) {
  return makeEntry(instruction.getContext(), "flags",
                   instruction.getRawSubclassOptionalData());
}

void memopt::detail::attachNotes(const Instruction &instruction,
                                 mlir::Operation *op, Remainder &remainder,
                                 MetadataFilter &filter) {
  Entries ofPlace, facts, rest;
  SmallVector<std::pair<unsigned, MDNode *>> attachments;
  instruction.getAllMetadataOtherThanDebugLoc(attachments);
  for (auto [kind, node] : attachments) {
    if (filter.passes(instruction, kind, node))
      continue;
    Entries &entries = kind == LLVMContext::MD_DIAssignID ? ofPlace
                       : isa<LoadInst>(instruction) && isValueFact(kind) ? facts
                                                                         : rest;
    entries.push_back(makeEntry(kind, node));
  }
  if (auto *call = dyn_cast<CallBase>(&instruction))
    addCallEntries(*call, op, rest);
  if (losesFlags(instruction, op))
    rest.push_back(makeFlagsEntry(instruction));
  if (remainder.keepsBodies && instruction.isTerminator())
    ofPlace.push_back(makeEntry(instruction.getContext(), "block",
                                instruction.getParent()->getNumber()));

  mlir::Builder builder(op->getContext());
  for (auto [name, entries] :
       {std::pair(kValueFactsAttr, &facts), std::pair(kCarriedAttr, &rest)})
    if (MDNode *note = makeNote(instruction, nullptr, *entries))
      op->setDiscardableAttr(
          name, builder.getI64IntegerAttr(remainder.addNote(note)));
  DILocation *place = instruction.getDebugLoc();
  if (MDNode *note = makeNote(instruction, place, ofPlace))
    op->setLoc(
        makeLocation(op->getContext(), remainder, place, kPlaceKey, note));
}

void memopt::detail::attachNotes(const PHINode &phi, mlir::Value argument,
                                 Remainder &remainder) {
  // A block argument has a location, but no attributes.
  Entries entries;
  if (losesFlags(phi, nullptr))
    entries.push_back(makeFlagsEntry(phi));
  DILocation *place = phi.getDebugLoc();
  if (MDNode *note = makeNote(phi, place, entries))
    argument.setLoc(
        makeLocation(argument.getContext(), remainder, place, kPlaceKey, note));
}

SmallString<128> memopt::detail::getPath(const DILocalScope &scope) {
  SmallString<128> path(scope.getFilename());
  const DICompileUnit *unit = scope.getSubprogram()->getUnit();
  if (unit && !scope.getDirectory().empty() &&
      scope.getDirectory() != unit->getDirectory())
    sys::path::make_absolute(scope.getDirectory(), path);
  return path;
}

mlir::Location memopt::detail::makeLocation(mlir::MLIRContext *context,
                                            Remainder &remainder,
                                            const DILocation *place,
                                            StringRef key, MDNode *note) {
  mlir::Builder builder(context);
  mlir::Location loc = mlir::FileLineColLoc::get(
      context,
      place ? getPath(*place->getScope()).str()
            : StringRef(remainder.module.getModuleIdentifier()),
      place ? place->getLine() : 0, place ? place->getColumn() : 0);
  return builder.getFusedLoc(
      loc, builder.getDictionaryAttr(builder.getNamedAttr(
               key, builder.getI64IntegerAttr(remainder.addNote(note)))));
}

//===----------------------------------------------------------------------===//
// And back
//===----------------------------------------------------------------------===//

MDNode *memopt::detail::findNote(mlir::Location loc, const Remainder &remainder,
                                 StringRef key) {
  // An op that was inlined in MLIR counts as part of the call.
  if (auto inlined = dyn_cast<mlir::CallSiteLoc>(loc))
    return findNote(inlined.getCaller(), remainder, key);
  auto fused = dyn_cast<mlir::FusedLoc>(loc);
  if (!fused)
    return nullptr;
  if (auto keys =
          dyn_cast_if_present<mlir::DictionaryAttr>(fused.getMetadata()))
    return remainder.getNote(keys.get(key));
  for (mlir::Location part : fused.getLocations())
    if (MDNode *note = findNote(part, remainder, key))
      return note;
  return nullptr;
}

std::optional<unsigned> memopt::detail::findBlockNumber(const MDNode *note) {
  if (!isa<DILocation>(note))
    for (const MDOperand &entry : drop_begin(note->operands(), 2))
      if (getString(cast<MDNode>(entry), 0) == "block")
        return getNumber(cast<MDNode>(entry), 1);
  return std::nullopt;
}

bool memopt::detail::isPlaceIn(const DILocation *place,
                               const Function &function) {
  return place->getInlinedAtScope()->getSubprogram() ==
         function.getSubprogram();
}

static bool stillFits(unsigned kind, MDNode *node,
                      const Instruction &instruction) {
  const Function &function = *instruction.getFunction();
  if (kind == LLVMContext::MD_DIAssignID)
    return function.getSubprogram();
  if (kind == LLVMContext::MD_loop)
    return all_of(node->operands(), [&](const MDOperand &operand) {
      auto *place = dyn_cast_if_present<DILocation>(operand.get());
      return !place || isPlaceIn(place, function);
    });
  if (kind != LLVMContext::MD_prof || !isa<BranchInst, SwitchInst>(instruction))
    return true;
  SmallVector<uint32_t> before, after;
  extractBranchWeights(node, before);
  extractBranchWeights(instruction, after);
  return before == after;
}

static void applyFlags(uint64_t bits, Instruction &instruction) {
  if (auto *comparison = dyn_cast<ICmpInst>(&instruction))
    return comparison->setSameSign();
  if (!isa<FPMathOperator>(instruction))
    return;
  FastMathFlags flags;
  flags.setAllowReassoc(bits & FastMathFlags::AllowReassoc);
  flags.setNoNaNs(bits & FastMathFlags::NoNaNs);
  flags.setNoInfs(bits & FastMathFlags::NoInfs);
  flags.setNoSignedZeros(bits & FastMathFlags::NoSignedZeros);
  flags.setAllowReciprocal(bits & FastMathFlags::AllowReciprocal);
  flags.setAllowContract(bits & FastMathFlags::AllowContract);
  flags.setApproxFunc(bits & FastMathFlags::ApproxFunc);
  instruction.setFastMathFlags(flags);
}

/// Adds to an attachment's old `node` the parallel accesses that MLIR has
/// found.
static MDNode *keepParallelAccesses(unsigned kind, MDNode *node,
                                    const Instruction &instruction) {
  MDNode *own = instruction.getMetadata(kind);
  if (own && kind == LLVMContext::MD_access_group)
    return uniteAccessGroups(node, own);
  MDNode *parallel =
      own && kind == LLVMContext::MD_loop
          ? findOptionMDForLoopID(own, "llvm.loop.parallel_accesses")
          : nullptr;
  if (!parallel)
    return node;
  // LLVM reads only the first such list.
  SmallVector<Metadata *> groups(parallel->operands());
  if (MDNode *old = findOptionMDForLoopID(node, "llvm.loop.parallel_accesses"))
    append_range(groups, drop_begin(old->operands()));
  return makePostTransformationMetadata(
      node->getContext(), node, {"llvm.loop.parallel_accesses"},
      {MDNode::get(node->getContext(), groups)});
}

static void applyEntry(const MDNode *entry, Instruction &instruction) {
  StringRef tag = getString(entry, 0);
  if (tag == "attribute") {
    auto &call = cast<CallBase>(instruction);
    call.setAttributes(addAttribute(call.getAttributes(), entry));
  } else if (tag == "tail") {
    cast<CallInst>(instruction)
        .setTailCallKind(CallInst::TailCallKind(getNumber(entry, 1)));
  } else if (tag == "flags") {
    applyFlags(getNumber(entry, 1), instruction);
  } else if (tag == "metadata") {
    unsigned kind = isa<MDString>(entry->getOperand(1))
                        ? entry->getContext().getMDKindID(getString(entry, 1))
                        : getNumber(entry, 1);
    auto *node = cast<MDNode>(entry->getOperand(2));
    if (stillFits(kind, node, instruction))
      instruction.setMetadata(kind,
                              keepParallelAccesses(kind, node, instruction));
  }
}

void memopt::detail::applyNote(MDNode *note, Instruction &instruction) {
  auto *place = dyn_cast<DILocation>(note);
  if (!place)
    place = dyn_cast_if_present<DILocation>(note->getOperand(0).get());
  if (place && !isPlaceIn(place, *instruction.getFunction()))
    return;
  if (place)
    instruction.setDebugLoc(place);
  if (note != place && getNumber(note, 1) == getShape(instruction))
    for (const MDOperand &entry : drop_begin(note->operands(), 2))
      applyEntry(cast<MDNode>(entry), instruction);
}
