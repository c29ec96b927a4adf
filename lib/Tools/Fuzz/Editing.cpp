//===- Editing.cpp - What the transformations of LLVM IR share ------------===//

#include "Editing.h"

#include "memopt/Target/LLVMIR/Obstacles.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;

//===----------------------------------------------------------------------===//
// Preconditions
//===----------------------------------------------------------------------===//

Refusal fuzz::checkFunction(Function &function) {
  if (function.hasFnAttribute(Attribute::Naked) ||
      function.hasFnAttribute(Attribute::StrictFP) ||
      function.isPresplitCoroutine() || function.hasGC() ||
      (function.hasPersonalityFn() &&
       isScopedEHPersonality(
           classifyEHPersonality(function.getPersonalityFn()))))
    return "the function has special rules for its code";
  // Another file's copy, which has not changed, may run in its place.
  if (function.hasAvailableExternallyLinkage())
    return "the function is defined elsewhere";
  if (memopt::detail::findLowLevelCode(*function.getParent())
          .contains(&function))
    return "the loader or the code generator may call the function";
  return nullptr;
}

Refusal fuzz::checkPoint(Instruction *at) {
  if (!at)
    return "there is no such instruction";
  if (Refusal refusal = checkFunction(*at->getFunction()))
    return refusal;
  if (isa<PHINode>(at) || at->isEHPad())
    return "it must stay at the start of its block";
  BasicBlock *block = at->getParent();
  for (CallInst *last : {block->getTerminatingMustTailCall(),
                         block->getTerminatingDeoptimizeCall()})
    if (last && last->comesBefore(at))
      return "it follows a call that must come last";
  if (block->isEntryBlock() &&
      any_of(make_range(at->getIterator(), block->end()), [](Instruction &op) {
        auto *slot = dyn_cast<AllocaInst>(&op);
        return slot && slot->isStaticAlloca();
      }))
    return "a stack slot would leave the entry block";
  if (!DominatorTree(*at->getFunction()).isReachableFromEntry(block))
    return "it cannot be reached";
  return nullptr;
}

bool fuzz::runsOnlyUnderMain(const Function &function) {
  SetVector<const Function *> found;
  found.insert(&function);
  for (size_t i = 0; i < found.size(); ++i) {
    if (!found[i]->hasLocalLinkage() && found[i]->getName() != "main")
      return false;
    for (const Use &use : found[i]->uses()) {
      auto *call = dyn_cast<CallBase>(use.getUser());
      if (!call || !call->isCallee(&use))
        return false;
      found.insert(call->getFunction());
    }
  }
  return true;
}

Refusal fuzz::checkHeap(const Function &function) {
  const Module &module = *function.getParent();
  for (StringRef name : {"malloc", "realloc", "free"}) {
    const GlobalValue *symbol = module.getNamedValue(name);
    if ((symbol && (!isa<Function>(symbol) || !symbol->isDeclaration())) ||
        function.hasFnAttribute("no-builtins") ||
        function.hasFnAttribute(("no-builtin-" + name).str()))
      return "the allocator may be the program's own";
  }
  for (StringRef name : {"signal", "sigaction", "sigset", "bsd_signal",
                         "sysv_signal", "__sysv_signal"})
    if (module.getNamedValue(name) && !runsOnlyUnderMain(function))
      return "a signal handler may run the function";
  return nullptr;
}

Refusal fuzz::checkType(Type *type, const DataLayout &layout) {
  Type *scalar = type->getScalarType();
  bool isPointer = scalar == PointerType::getUnqual(type->getContext());
  if (type->isScalableTy() ||
      !(isPointer || scalar->isIntegerTy() || scalar->isFloatingPointTy()))
    return "the type is not a number, a plain pointer or a vector";
  if (!layout.typeSizeEqualsStoreSize(scalar) ||
      layout.getTypeStoreSize(type) > 64)
    return "the type does not have 1 to 64 whole bytes";
  return nullptr;
}

static bool isAvailable(Value &value, Instruction *at, Type *type,
                        const DominatorTree &dominators) {
  if (value.getType() != type || value.isSwiftError())
    return false;
  // A declaration that nothing uses may have no definition.
  if (auto *global = dyn_cast<GlobalVariable>(&value))
    return !global->isDeclarationForLinker() && !global->isThreadLocal() &&
           !global->hasComdat() && !global->getName().starts_with("llvm.") &&
           global->getSection() != "llvm.metadata";
  if (auto *argument = dyn_cast<Argument>(&value))
    return argument->getParent() == at->getFunction();
  return cast<Instruction>(value).getFunction() == at->getFunction() &&
         dominators.dominates(&value, at);
}

Refusal fuzz::checkAvailable(const Variant &variant, const Site &site,
                             Instruction *at, Type *type) {
  Value *value = variant.findValue(site);
  if (site.empty() || (value && isAvailable(*value, at, type,
                                            DominatorTree(*at->getFunction()))))
    return nullptr;
  return "the other value is not available there";
}

Site fuzz::pickAvailable(const Variant &variant, Random &random,
                         Instruction *at, Type *type) {
  if (!at || random.oneIn(4))
    return {};
  DominatorTree dominators(*at->getFunction());
  bool takesGlobals = random.oneIn(3);
  return variant.pickValue(random, [&](Value &value) {
    return (takesGlobals || !isa<GlobalVariable>(value)) &&
           isAvailable(value, at, type, dominators);
  });
}

//===----------------------------------------------------------------------===//
// Editor
//===----------------------------------------------------------------------===//

/// Drops what is promised of the effects of the module's own code, also by way
/// of an outside function that may call it back.
static void forgetPromises(Module &module) {
  AttributeMask promises;
  for (Attribute::AttrKind kind :
       {Attribute::Memory, Attribute::NoFree, Attribute::NoSync,
        Attribute::Speculatable, Attribute::Captures, Attribute::ReadNone,
        Attribute::ReadOnly, Attribute::WriteOnly})
    promises.addAttribute(kind);
  auto forget = [&](auto &holder) {
    holder.removeFnAttrs(promises);
    holder.removeRetAttr(Attribute::NoAlias);
    for (unsigned i = 0; i < holder.arg_size(); ++i)
      holder.removeParamAttrs(i, promises);
  };

  TargetLibraryInfoImpl libraryImpl(module.getTargetTriple());
  TargetLibraryInfo library(libraryImpl);
  DenseSet<const Function *> unaffected;
  for (Function &function : module) {
    LibFunc known;
    if (function.empty() &&
        (function.isIntrinsic() || library.getLibFunc(function, known) ||
         function.hasFnAttribute(Attribute::NoCallback) ||
         function.getName().starts_with("__")))
      unaffected.insert(&function);
    else
      forget(function);
  }
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        if (!call->isInlineAsm() &&
            !unaffected.contains(call->getCalledFunction()))
          forget(*call);
}

Editor::Editor(Variant &variant, Instruction *at)
    : IRBuilder(at), variant(variant), module(*at->getModule()) {
  if (!std::exchange(variant.hasForgottenPromises, true))
    forgetPromises(module);
}

Value *Editor::getAvailable(const Site &site, Type *type) {
  return site.empty() ? Constant::getNullValue(type) : variant.findValue(site);
}

Value *Editor::createZero(StringRef how) {
  Type *type = getInt64Ty();
  if (how == "call")
    return callOutside("memfuzz.get_zero", type, {});
  if (how == "import")
    return CreateLoad(type, module.getOrInsertGlobal("memfuzz.zero", type));
  return CreateLoad(type, createGlobal(type, /*isThreadLocal=*/false),
                    /*isVolatile=*/how == "volatile");
}

Value *Editor::createFalse(StringRef how) {
  return CreateIsNotNull(createZero(how));
}

AllocaInst *Editor::createSlot(Type *type) {
  BasicBlock &entry = GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

GlobalVariable *Editor::createGlobal(Type *type, bool isThreadLocal) {
  auto *global = new GlobalVariable(
      module, type, /*isConstant=*/false, GlobalValue::InternalLinkage,
      Constant::getNullValue(type),
      "memfuzz.global." + Twine(variant.getStep()));
  global->setThreadLocal(isThreadLocal);
  return global;
}

Value *Editor::createOffset(Value *pointer, int64_t bytes) {
  return bytes ? CreatePtrAdd(pointer, getInt64(bytes)) : pointer;
}

Value *Editor::createSize(uint64_t bytes) {
  return ConstantInt::get(getIntPtrTy(getLayout()), bytes);
}

Value *Editor::createMalloc(uint64_t bytes) {
  return callOutside("malloc", getPtrTy(), createSize(bytes));
}

CallInst *Editor::callOutside(StringRef name, Type *result,
                              ArrayRef<Value *> arguments) {
  auto types = map_to_vector(arguments, [](Value *v) { return v->getType(); });
  CallInst *call = CreateCall(
      module.getOrInsertFunction(
          name, FunctionType::get(result, types, /*isVarArg=*/false)),
      arguments);
  call->setDoesNotThrow();
  return call;
}

Function *Editor::createHelper(StringRef name, Type *result,
                               ArrayRef<Type *> parameters,
                               function_ref<Value *(Function &)> fill) {
  Function *helper = Function::Create(
      FunctionType::get(result, parameters, /*isVarArg=*/false),
      GlobalValue::InternalLinkage,
      "memfuzz." + name + "." + Twine(variant.getStep()), module);
  // The processor's features decide how vectors are passed.
  Function *caller = GetInsertBlock()->getParent();
  for (StringRef key :
       {"target-cpu", "target-features", "min-legal-vector-width"})
    if (caller->hasFnAttribute(key))
      helper->addFnAttr(caller->getFnAttribute(key));

  InsertPointGuard guard(*this);
  SetInsertPoint(BasicBlock::Create(getContext(), "", helper));
  ReturnInst *exit = result->isVoidTy() ? CreateRetVoid()
                                        : CreateRet(PoisonValue::get(result));
  exit->setDebugLoc({});
  SetInsertPoint(exit);
  if (Value *value = fill(*helper))
    exit->setOperand(0, value);
  return helper;
}
