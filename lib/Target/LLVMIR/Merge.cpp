//===- Merge.cpp - Put an exported view back into its module --------------===//
//
// What MLIR sees of an LLVM module is a *view*, without the definitions and
// data that cannot or need not be imported. This merges the exported view back
// into the original module.
//
// Symbols are matched by name. The view decides which exist, and supplies every
// body that has changed. It supplies properties and initializers only where
// they changed in MLIR; even then the original keeps what MLIR cannot say.
//
//===----------------------------------------------------------------------===//

#include "Notes.h"
#include "OriginalOrder.h"
#include "Translations.h"
#include "View.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace memopt::detail;

namespace {

/// The export made each named structure anew, with a number after its name.
class OriginalTypes final : public ValueMapTypeRemapper {
public:
  Type *remapType(Type *type) override;

private:
  DenseMap<Type *, Type *> cache;
};

class Merger {
public:
  Merger(ExportedView &view, Remainder &remainder)
      : view(view), remainder(remainder), module(remainder.module),
        mapper(targets, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals,
               &types) {}

  mlir::LogicalResult run(mlir::Location loc);

private:
  void findTarget(GlobalValue &source);
  void moveBody(Function &source, Function &target);
  void restoreNotes();
  void dropStalePromises();
  SmallVector<Function *> lendDebugInfo();

  ExportedView &view;
  Remainder &remainder;
  Module &module;
  OriginalTypes types;
  ValueToValueMapTy targets;
  ValueMapper mapper;
  /// Symbols of the view whose contents are to be taken.
  SmallVector<GlobalValue *> changed;
  SmallVector<Function *> moved;
  BlockNumbers blockNumbers;
  OriginalOrder order;
};

} // namespace

Type *OriginalTypes::remapType(Type *type) {
  if (!type->isAggregateType() && !type->isFunctionTy())
    return type;
  if (Type *known = cache.lookup(type))
    return known;
  SmallVector<Type *> parts = map_to_vector(
      type->subtypes(), [&](Type *part) { return remapType(part); });
  if (type->isArrayTy())
    return cache[type] = ArrayType::get(parts[0], type->getArrayNumElements());
  if (type->isFunctionTy())
    return cache[type] =
               FunctionType::get(parts[0], ArrayRef(parts).drop_front(),
                                 type->isFunctionVarArg());
  auto *made = cast<StructType>(type);
  if (made->isLiteral())
    return cache[type] =
               StructType::get(type->getContext(), parts, made->isPacked());

  StringRef name = made->getName();
  for (unsigned number; !name.rsplit('.').second.getAsInteger(10, number);) {
    name = name.rsplit('.').first;
    StructType *original = StructType::getTypeByName(type->getContext(), name);
    if (original && original->isPacked() == made->isPacked() &&
        original->isOpaque() == made->isOpaque() &&
        original->elements() == ArrayRef(parts)) {
      // It may be a type that the export made too, and that is mapped already.
      Type *known = cache.try_emplace(original, original).first->second;
      return cache[type] = known;
    }
  }
  if (made->elements() == ArrayRef(parts))
    return cache[type] = type;
  std::string ownName = made->getName().str();
  made->setName("");
  Type *rebuilt = StructType::create(parts, ownName, made->isPacked());
  cache[rebuilt] = rebuilt;
  return cache[type] = rebuilt;
}

static AttributeList remapTypes(AttributeList list, LLVMContext &context,
                                OriginalTypes &types) {
  for (unsigned index : list.indexes())
    for (Attribute attribute : list.getAttributes(index))
      if (attribute.isTypeAttribute())
        list = list.replaceAttributeTypeAtIndex(
            context, index, attribute.getKindAsEnum(),
            types.remapType(attribute.getValueAsType()));
  return list;
}

/// Copies those properties that MLIR has, but for a function's attributes.
static void copyProperties(GlobalValue &source, GlobalValue &target) {
  target.setVisibility(source.getVisibility());
  target.setLinkage(source.getLinkage());
  target.setUnnamedAddr(source.getUnnamedAddr());
  target.setDSOLocal(source.isDSOLocal());
  if (source.isThreadLocal() != target.isThreadLocal())
    target.setThreadLocal(source.isThreadLocal());
  if (auto *object = dyn_cast<GlobalObject>(&source)) {
    cast<GlobalObject>(target).setSection(object->getSection());
    copyComdat(*object, cast<GlobalObject>(target));
  }
  if (auto *from = dyn_cast<GlobalVariable>(&source)) {
    auto &to = cast<GlobalVariable>(target);
    to.setAlignment(from->getAlign());
    to.setConstant(from->isConstant());
    to.setExternallyInitialized(from->isExternallyInitialized());
  } else if (auto *from = dyn_cast<Function>(&source)) {
    cast<Function>(target).setAlignment(from->getAlign());
    cast<Function>(target).setCallingConv(from->getCallingConv());
  }
}

void Merger::findTarget(GlobalValue &source) {
  GlobalValue *target = module.getNamedValue(source.getName());
  Remainder::Symbol before = remainder.symbols.lookup(source.getName());
  // A pass may have taken the name of a variable that the view left out. Of two
  // different symbols, the local one gives way.
  if (isa_and_present<GlobalVariable>(target) &&
      !remainder.symbols.contains(source.getName())) {
    if (target->hasLocalLinkage())
      std::exchange(target, nullptr)->setName(source.getName() + ".unseen");
    else if (source.hasLocalLinkage())
      target = nullptr;
    else
      before.isSetAside = source.isDeclaration();
  }
  auto *function = dyn_cast<Function>(&source);
  if (target && (before.isSetAside || (function && function->isIntrinsic()))) {
    targets[&source] = target;
    return;
  }

  Type *type = before.keepsBody ? target->getValueType()
                                : types.remapType(source.getValueType());
  Fingerprint after = view.fingerprints.lookup(source.getName());
  bool isNew = !target || target->getValueID() != source.getValueID() ||
               target->getType() != source.getType() ||
               (target->getValueType() != type &&
                (!isa<GlobalVariable>(source) || source.isDeclaration()));
  bool hasChanged = after.properties != before.fingerprint.properties;
  assert(!(isNew && before.keepsBody) && "the digest covers the type");
  if (isNew) {
    GlobalValue *old = std::exchange(target, copySymbol(source, type, module));
    if (old && old->getType() == target->getType())
      old->replaceAllUsesWith(target);
    if (old)
      target->takeName(old);
  } else if (hasChanged) {
    copyProperties(source, *target);
  }
  if (function && (isNew || hasChanged)) {
    AttributeList list =
        remapTypes(function->getAttributes(), module.getContext(), types);
    if (!isNew && before.lostAttributes)
      list = addLostAttributes(list, before.lostAttributes);
    cast<Function>(target)->setAttributes(list);
  }
  targets[&source] = target;
  if (!before.keepsBody &&
      (function || isNew || after.hasBlockAddress ||
       after.initializer != before.fingerprint.initializer))
    changed.push_back(&source);
}

void Merger::moveBody(Function &source, Function &target) {
  if (source.empty() && !target.empty())
    target.deleteBody();
  if (source.empty())
    return;
  if (remainder.keepsBodies)
    order.adopt(source, target, blockNumbers);
  eraseBlocks(target);
  target.splice(target.end(), &source);
  target.setPersonalityFn(source.hasPersonalityFn()
                              ? mapper.mapConstant(*source.getPersonalityFn())
                              : nullptr);
  for (auto [from, to] : zip_equal(source.args(), target.args()))
    targets[&from] = &to;
  moved.push_back(&target);
}

void Merger::restoreNotes() {
  for (auto &[instruction, note] : view.notes)
    if (instruction)
      applyNote(note, *cast<Instruction>(instruction));
  for (ExportedDebugOp &op : view.debugOps)
    if (Value *target = op.value ? mapper.mapValue(*op.value) : nullptr)
      op.value = target;
  restoreDebugRecords(view.debugOps);

  // In a function with debug info, a call must have a place if its callee has
  // debug info. So must one of a new function, from which LLVM may inline such
  // a call.
  auto needsPlace = [&](Function *callee) {
    return callee && (callee->getSubprogram() ||
                      (!callee->empty() &&
                       !remainder.symbols.contains(callee->getName())));
  };
  for (Function &function : module)
    if (DISubprogram *scope = function.getSubprogram())
      for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallBase>(&instruction);
            call && !call->getDebugLoc() &&
            needsPlace(call->getCalledFunction()))
          call->setDebugLoc(DILocation::get(module.getContext(), 0, 0, scope));
}

/// `initializes` promises stores, also those in callees. Some may have gone.
void Merger::dropStalePromises() {
  if (all_of(moved, [&](Function *function) {
        return countWrites(*function) ==
               remainder.symbols.lookup(function->getName()).writes;
      }))
    return;
  for (Function &function : module) {
    if (function.empty())
      continue;
    for (Argument &argument : function.args())
      argument.removeAttr(Attribute::Initializes);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        for (unsigned i = 0; i < call->arg_size(); ++i)
          call->removeParamAttr(i, Attribute::Initializes);
  }
}

/// Lets each copy of a function use the original's debug info, so that its
/// notes apply. Returns those that now do.
SmallVector<Function *> Merger::lendDebugInfo() {
  SmallVector<Function *> borrowers;
  for (Function *function : moved) {
    Attribute name = function->getFnAttribute(kCopyOfAttr);
    Function *original =
        name.isValid() ? module.getFunction(name.getValueAsString()) : nullptr;
    function->removeFnAttr(kCopyOfAttr);
    if (!original || original == function || function->getSubprogram() ||
        !original->getSubprogram() ||
        !original->getSubprogram()->isDefinition())
      continue;
    function->setSubprogram(original->getSubprogram());
    borrowers.push_back(function);
  }
  return borrowers;
}

/// No two functions may share a subprogram, and cloning makes a new one.
static void separateDebugInfo(Function *function) {
  ValueToValueMapTy values;
  Function *clone = CloneFunction(function, values);
  clone->takeName(function);
  function->replaceAllUsesWith(clone);
  function->eraseFromParent();
}

mlir::LogicalResult Merger::run(mlir::Location loc) {
  // The original's debug info is the only one.
  StripDebugInfo(*view.module);
  SmallVector<GlobalValue *> gone;
  for (GlobalValue &source : view.module->global_values()) {
    if (source.getName().starts_with(kOutsidePrefix))
      continue;
    if (remainder.symbols.lookup(source.getName()).isSetAside &&
        !source.isDeclaration())
      return mlir::emitError(loc) << "cannot define '" << source.getName()
                                  << "': its definition was set aside";
    findTarget(source);
  }
  for (GlobalValue &symbol : module.global_values()) {
    auto found = remainder.symbols.find(symbol.getName());
    bool wasShown =
        found != remainder.symbols.end() && !found->second.isSetAside;
    bool isIntrinsic =
        isa<Function>(symbol) && cast<Function>(symbol).isIntrinsic();
    // One without a name has given it to its replacement.
    if (!symbol.hasName() || (wasShown && !isIntrinsic &&
                              !view.module->getNamedValue(symbol.getName())))
      gone.push_back(&symbol);
  }

  for (auto &[instruction, note] : view.notes)
    if (std::optional<unsigned> number = findBlockNumber(note))
      blockNumbers[cast<Instruction>(instruction)] = *number;
  // All blocks must have moved before the first block address is mapped.
  for (GlobalValue *source : changed)
    if (auto *function = dyn_cast<Function>(source))
      moveBody(*function, *cast<Function>(targets[source]));
  for (GlobalValue *source : changed) {
    Constant *contents = getContents(*source);
    setContents(*cast<GlobalValue>(targets[source]),
                contents ? mapper.mapConstant(*contents) : nullptr);
  }
  for (Function *function : moved)
    for (Instruction &instruction : instructions(function))
      mapper.remapInstruction(instruction);
  if (remainder.keepsBodies)
    for (Function *function : moved)
      order.sortUses(*function);
  SmallVector<Function *> borrowers = lendDebugInfo();
  restoreNotes();
  dropStalePromises();
  for_each(borrowers, separateDebugInfo);

  for (GlobalValue *symbol : gone) {
    if (auto *function = dyn_cast<Function>(symbol))
      function->dropAllReferences();
    else
      symbol->dropAllReferences();
  }
  for (GlobalValue *symbol : gone) {
    symbol->removeDeadConstantUsers();
    if (!symbol->use_empty())
      return mlir::emitError(loc) << "cannot remove '" << symbol->getName()
                                  << "': code that was set aside uses it";
    symbol->eraseFromParent();
  }
  return verifyExported(module, loc);
}

mlir::LogicalResult memopt::detail::mergeView(ExportedView view,
                                              Remainder &remainder,
                                              mlir::Location loc) {
  return Merger(view, remainder).run(loc);
}
