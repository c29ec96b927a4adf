//===- View.cpp - The copy of a module that MLIR gets ---------------------===//

#include "View.h"

#include "LargeZeros.h"
#include "Notes.h"
#include "Remainder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace memopt::detail;

void memopt::detail::copyComdat(const GlobalObject &from, GlobalObject &to) {
  Comdat *copy = nullptr;
  if (const Comdat *comdat = from.getComdat()) {
    copy = to.getParent()->getOrInsertComdat(comdat->getName());
    copy->setSelectionKind(comdat->getSelectionKind());
  }
  to.setComdat(copy);
}

GlobalValue *memopt::detail::copySymbol(const GlobalValue &original,
                                        Type *valueType, Module &module) {
  GlobalValue::LinkageTypes linkage = original.getLinkage();
  unsigned space = original.getAddressSpace();
  StringRef name = original.getName();
  if (auto *alias = dyn_cast<GlobalAlias>(&original)) {
    auto *copy = GlobalAlias::create(valueType, space, linkage, name, &module);
    copy->copyAttributesFrom(alias);
    return copy;
  }
  if (auto *ifunc = dyn_cast<GlobalIFunc>(&original)) {
    auto *copy =
        GlobalIFunc::create(valueType, space, linkage, name, nullptr, &module);
    copy->copyAttributesFrom(ifunc);
    return copy;
  }
  if (auto *variable = dyn_cast<GlobalVariable>(&original)) {
    auto *copy = new GlobalVariable(module, valueType, variable->isConstant(),
                                    linkage, nullptr, name, nullptr,
                                    GlobalValue::NotThreadLocal, space);
    copy->copyAttributesFrom(variable);
    copyComdat(*variable, *copy);
    return copy;
  }
  Function *copy = Function::Create(cast<FunctionType>(valueType), linkage,
                                    space, name, &module);
  copy->copyAttributesFrom(cast<Function>(&original));
  copy->setPersonalityFn(nullptr);
  copyComdat(cast<Function>(original), *copy);
  return copy;
}

Constant *memopt::detail::getContents(GlobalValue &symbol) {
  return isa<Function>(symbol) || symbol.isDeclaration()
             ? nullptr
             : cast<Constant>(symbol.getOperand(0));
}

void memopt::detail::setContents(GlobalValue &symbol, Constant *contents) {
  if (auto *variable = dyn_cast<GlobalVariable>(&symbol))
    contents ? variable->replaceInitializer(contents)
             : variable->setInitializer(nullptr);
  else if (contents)
    symbol.setOperand(0, contents);
}

/// Declares `symbol`, saying no more of it than is needed to use it.
static GlobalValue *declare(const GlobalValue &symbol, Module &view) {
  auto linkage = symbol.hasExternalWeakLinkage()
                     ? GlobalValue::ExternalWeakLinkage
                     : GlobalValue::ExternalLinkage;
  auto *type = dyn_cast<FunctionType>(symbol.getValueType());
  auto *variable = dyn_cast<GlobalVariable>(&symbol);
  bool isConstant = variable && variable->isConstant() &&
                    variable->hasDefinitiveInitializer();
  if (!type)
    return new GlobalVariable(view, symbol.getValueType(), isConstant, linkage,
                              nullptr, symbol.getName(), nullptr,
                              symbol.getThreadLocalMode(),
                              symbol.getAddressSpace());
  Function *copy = Function::Create(type, linkage, symbol.getAddressSpace(),
                                    symbol.getName(), &view);
  if (auto *function = dyn_cast<Function>(&symbol))
    copy->setAttributes(function->getAttributes());
  return copy;
}

namespace {
/// Supplies what the view gets only on demand: the declarations of variables
/// that were left out, and the stand-ins of large zeros.
struct OnDemand final : ValueMaterializer {
  explicit OnDemand(Module &view) : view(view) {}
  Value *materialize(Value *value) override {
    auto *variable = dyn_cast<GlobalVariable>(value);
    return variable ? declare(*variable, view) : getZeroStandIn(value);
  }

  Module &view;
};
} // namespace

/// Lists in `view` what the symbols that are set aside name.
static void listOutsideUses(const SetAside &setAside, Module &view,
                            ValueToValueMapTy &copies) {
  SetVector<Constant *> used;
  auto addOperands = [&](User &user) {
    for (Value *operand : user.operands()) {
      if (isa_and_present<ConstantData>(operand))
        continue;
      if (auto *constant = dyn_cast_if_present<Constant>(operand))
        used.insert(constant);
      // The analysis looks for names in a module's assembly.
      else if (auto *assembly = dyn_cast_if_present<InlineAsm>(operand))
        view.appendModuleInlineAsm(assembly->getAsmString());
    }
  };
  for (GlobalValue *symbol : make_first_range(setAside)) {
    addOperands(*symbol);
    if (auto *function = dyn_cast<Function>(symbol))
      for_each(instructions(*function), addOperands);
  }

  auto *pointer = PointerType::getUnqual(view.getContext());
  SmallVector<Constant *> named;
  for (size_t i = 0; i < used.size(); ++i) {
    auto *symbol = dyn_cast<GlobalValue>(used[i]);
    if (!symbol)
      addOperands(*used[i]);
    else if (!symbol->isDeclaration() && !setAside.contains(symbol))
      named.push_back(ConstantExpr::getPointerBitCastOrAddrSpaceCast(
          cast<Constant>(copies[symbol]), pointer));
  }
  // Upstream is slow on long arrays.
  constexpr size_t kLength = 256;
  for (size_t start = 0; start < named.size(); start += kLength) {
    auto part = ArrayRef(named).drop_front(start).take_front(kLength);
    auto *type = ArrayType::get(pointer, part.size());
    new GlobalVariable(view, type, /*isConstant=*/false,
                       GlobalValue::AppendingLinkage,
                       ConstantArray::get(type, part), kOutsidePrefix);
  }
}

/// The copy's instructions name the copy's values, but still the original's
/// constants.
static void copyBody(Function &function, Function &copy,
                     ValueToValueMapTy &copies, MetadataFilter &filter) {
  // An entry of `copies` costs two value handles, so most values get none.
  DenseMap<Value *, Value *> locals;
  auto note = [&](Value &from, Value &to) {
    locals[&from] = &to;
    if (auto *block = dyn_cast<BasicBlock>(&from);
        block ? block->hasAddressTaken() : from.isUsedByMetadata())
      copies[&from] = &to;
  };
  for (auto [from, to] : zip_equal(function.args(), copy.args()))
    note(from, to);
  SmallVector<std::pair<unsigned, MDNode *>> attachments;
  for (BasicBlock &block : function) {
    BasicBlock *blockCopy = BasicBlock::Create(copy.getContext(), "", &copy);
    note(block, *blockCopy);
    for (Instruction &instruction : block) {
      Instruction *clone = instruction.clone();
      clone->insertInto(blockCopy, blockCopy->end());
      if (!clone->getType()->isVoidTy())
        note(instruction, *clone);
      attachments.clear();
      instruction.getAllMetadata(attachments);
      for (auto [kind, node] : attachments)
        if (MDNode *visible = filter.getVisible(instruction, kind, node);
            visible != node)
          clone->setMetadata(kind, visible);

      auto *call = dyn_cast<CallBase>(clone);
      Function *callee = call ? call->getCalledFunction() : nullptr;
      if (callee && !copies.count(callee) && callee->isIntrinsic())
        copies[callee] = declare(*callee, *copy.getParent());
    }
  }
  for (Instruction &clone : instructions(copy)) {
    for (Use &operand : clone.operands())
      if (isa<Argument, BasicBlock, Instruction>(operand))
        operand = locals.at(operand);
    if (auto *phi = dyn_cast<PHINode>(&clone))
      for (auto [index, block] : enumerate(phi->blocks()))
        phi->setIncomingBlock(index, cast<BasicBlock>(locals.at(block)));
  }
}

std::unique_ptr<Module> memopt::detail::makeView(Module &module,
                                                 const SetAside &setAside,
                                                 ValueToValueMapTy &copies) {
  auto view = std::make_unique<Module>(module.getModuleIdentifier(),
                                       module.getContext());
  view->setDataLayout(module.getDataLayout());
  view->setTargetTriple(module.getTargetTriple());
  view->setModuleInlineAsm(module.getModuleInlineAsm());
  SmallVector<Module::ModuleFlagEntry> flags;
  module.getModuleFlagsMetadata(flags);
  for (const Module::ModuleFlagEntry &flag : flags)
    if (auto *value = mdconst::dyn_extract_or_null<ConstantInt>(flag.Val))
      if (value->getBitWidth() == 32)
        view->addModuleFlag(flag.Behavior, flag.Key->getString(), value);

  SmallVector<GlobalValue *> shown;
  for (GlobalValue &symbol : module.global_values()) {
    // Only the bodies that call them declare intrinsics, and nothing names
    // such lists as llvm.global_ctors.
    const auto *entry = setAside.find(&symbol);
    bool isSetAside = entry != setAside.end();
    if (isSetAside && entry->second.empty() && isa<GlobalVariable>(symbol))
      continue;
    if (symbol.getName().starts_with("llvm.") &&
        (isa<Function>(symbol) ? cast<Function>(symbol).isIntrinsic()
                               : isSetAside && symbol.use_empty()))
      continue;
    copies[&symbol] = isSetAside
                          ? declare(symbol, *view)
                          : copySymbol(symbol, symbol.getValueType(), *view);
    if (!isSetAside)
      shown.push_back(&symbol);
  }

  // All blocks must exist before the first block address is mapped.
  MetadataFilter filter;
  for (GlobalValue *symbol : shown)
    if (auto *function = dyn_cast<Function>(symbol))
      copyBody(*function, *cast<Function>(copies[symbol]), copies, filter);
  OnDemand onDemand(*view);
  ValueMapper mapper(copies, RF_NoModuleLevelChanges, /*TypeMapper=*/nullptr,
                     &onDemand);
  for (GlobalValue *symbol : shown) {
    auto *copy = cast<GlobalValue>(copies[symbol]);
    if (Constant *contents = getContents(*symbol))
      setContents(*copy, mapper.mapConstant(*contents));
    auto *function = dyn_cast<Function>(symbol);
    if (!function)
      continue;
    if (function->hasPersonalityFn())
      cast<Function>(copy)->setPersonalityFn(
          mapper.mapConstant(*function->getPersonalityFn()));
    for (Instruction &instruction : instructions(cast<Function>(copy)))
      for (Use &operand : instruction.operands())
        if (!isa<Argument, BasicBlock, Instruction, ConstantInt, ConstantFP,
                 ConstantPointerNull>(operand))
          operand = mapper.mapValue(*operand);
  }
  listOutsideUses(setAside, *view, copies);
  return view;
}
