//===- Editing.cpp - What the transformations of LLVM IR share ------------===//

#include "Editing.h"

#include "memopt/Target/LLVMIR/Obstacles.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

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

Refusal fuzz::checkAllocator(const Function &function,
                             ArrayRef<StringRef> names) {
  for (StringRef name : names) {
    const GlobalValue *symbol = function.getParent()->getNamedValue(name);
    if ((symbol && (!isa<Function>(symbol) || !symbol->isDeclaration())) ||
        function.hasFnAttribute("no-builtins") ||
        function.hasFnAttribute(("no-builtin-" + name).str()))
      return "the allocator may be the program's own";
  }
  return nullptr;
}

Refusal fuzz::checkHeap(const Function &function) {
  if (Refusal refusal = checkAllocator(function, {"malloc", "realloc", "free"}))
    return refusal;
  const Module &module = *function.getParent();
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

Refusal fuzz::checkPlainAccess(Instruction *access) {
  if (access->isVolatile() || access->isAtomic())
    return "the access is volatile or atomic";
  if (access->hasMetadata(LLVMContext::MD_invariant_group) ||
      getLoadStorePointerOperand(access)->isSwiftError() ||
      getLoadStoreAddressSpace(access) != 0)
    return "the memory has special rules";
  return checkType(getLoadStoreType(access), access->getDataLayout());
}

Refusal fuzz::checkStore(StoreInst *store) {
  if (Refusal refusal = checkPoint(store))
    return refusal;
  return checkPlainAccess(store);
}

Refusal fuzz::checkSpill(const Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  auto *definition = dyn_cast<Instruction>(use.get());
  if (definition ? definition->isTerminator() : !isa<Argument>(use.get()))
    return "there is no place after the definition";
  // The slot would be indeterminate after `longjmp`.
  if (user->getFunction()->callsFunctionThatReturnsTwice())
    return "the function calls setjmp";
  return checkType(use->getType(), user->getDataLayout());
}

Constant *fuzz::getJunk(Type *type) {
  if (type->isPtrOrPtrVectorTy())
    return Constant::getNullValue(type);
  if (type->isFPOrFPVectorTy())
    return ConstantFP::get(type, 90.0);
  return ConstantInt::get(
      type, APInt::getSplat(type->getScalarSizeInBits(), APInt(8, 90)));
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
// Operand
//===----------------------------------------------------------------------===//

static bool canChange(Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  // Assembly and most intrinsics may look at more than the value.
  if (auto *call = dyn_cast<CallBase>(user))
    if (call->isInlineAsm() || !call->isArgOperand(&use) ||
        call->hasInAllocaArgument() ||
        (isa<IntrinsicInst>(call) && !isa<MemIntrinsic>(call)))
      return false;
  return !isa<AllocaInst>(user) &&
         canReplaceOperandWithVariable(user, use.getOperandNo());
}

void Operand::describe(Fields &fields) {
  fields.text("at", at);
  fields.number("operand", number);
}

void Operand::chooseIf(const Variant &variant, Random &random,
                       function_ref<bool(Value &)> isWanted) {
  auto fits = [&](Use &use) { return isWanted(*use) && canChange(use); };
  at = variant.pickValue(random, [&](Value &value) {
    auto *user = dyn_cast<Instruction>(&value);
    return user && !isa<PHINode>(user) && any_of(user->operands(), fits);
  });
  if (Instruction *user = variant.find(at)) {
    SmallVector<uint32_t> numbers;
    for (Use &use : user->operands())
      if (fits(use))
        numbers.push_back(use.getOperandNo());
    number = random.pick(numbers);
  }
}

void Operand::choose(const Variant &variant, Random &random,
                     bool wantsPointer) {
  chooseIf(variant, random, [&](Value &value) {
    return wantsPointer ? value.getType()->isPointerTy()
                        : value.getType()->isSingleValueType();
  });
}

Refusal Operand::check(const Variant &variant) const {
  Instruction *user = variant.find(at);
  if (Refusal refusal = checkPoint(user))
    return refusal;
  if (number >= user->getNumOperands())
    return "there is no such operand";
  return canChange(get(variant)) ? nullptr : "the operand must stay as it is";
}

Use &Operand::get(const Variant &variant) const {
  return variant.find(at)->getOperandUse(number);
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

void Editor::moveAfterDefinition(Value *value, AllocaInst *slot) {
  auto *definition = dyn_cast<Instruction>(value);
  SetInsertPoint(
      *(definition ? definition : slot)->getInsertionPointAfterDef());
}

void Editor::createLoop(Value *count, function_ref<void(Value *)> fill) {
  Instruction *next = &*GetInsertPoint();
  auto [body, index] =
      SplitBlockAndInsertSimpleForLoop(count, next->getIterator());
  // Without this, another thread could wait to see what came before the loop.
  MDNode *progress = MDNode::get(
      getContext(), MDString::get(getContext(), "llvm.loop.mustprogress"));
  MDNode *loop = MDNode::getDistinct(getContext(), {nullptr, progress});
  loop->replaceOperandWith(0, loop);
  body->getParent()->getTerminator()->setMetadata(LLVMContext::MD_loop, loop);
  SetInsertPoint(body);
  fill(index);
  SetInsertPoint(next);
}

BasicBlock *Editor::createIf(Value *condition, function_ref<void()> fill) {
  Instruction *next = &*GetInsertPoint();
  Instruction *end =
      SplitBlockAndInsertIfThen(condition, next, /*Unreachable=*/false);
  SetInsertPoint(end);
  fill();
  SetInsertPoint(next);
  return end->getParent();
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
