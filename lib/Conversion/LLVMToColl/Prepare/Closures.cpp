//===- Closures.cpp - Pass closures in registers --------------------------===//
//
// A lambda that captures a container keeps its address in memory, in the
// closure, where lifting cannot follow it. So a call that is not inlined passes
// the closure's words as arguments instead.
//
// A variant of the callee takes the closure's words, and makes a copy of its
// own from them. That is what `byval` means. It is also right for a local that
// no callee writes and whose address goes nowhere else, since nothing can then
// change it during the call, or tell it from a copy. A callee may write one
// that is dead when it returns, as an iterator that is passed by value is.
//
//===----------------------------------------------------------------------===//

#include "Closures.h"

#include "Markers.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace memopt::coll::lift {

constexpr uint64_t kWord = 8, kMostWords = 16;

bool canStandIn(const Function &function) {
  bool goesThroughLoader =
      function.hasExternalLinkage() && !function.isDSOLocal() &&
      function.getParent()->getPICLevel() != PICLevel::NotPIC;
  return !function.isInterposable() && !goesThroughLoader &&
         none_of(instructions(function), [](const Instruction &each) {
           const auto *call = dyn_cast<CallBase>(&each);
           const auto *assembly =
               call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
           return (assembly && !assembly->getAsmString().empty()) ||
                  (call && call->cannotDuplicate());
         });
}

bool canBeCopied(const Function *callee) {
  return callee && !callee->empty() && canStandIn(*callee) &&
         !callee->isVarArg() && !callee->isPresplitCoroutine() &&
         !callee->hasOptNone() && !callee->getName().starts_with("memopt_") &&
         none_of(*callee, [](const BasicBlock &block) {
           return block.hasAddressTaken() || block.getTerminatingMustTailCall();
         });
}

bool isOnlyAccessed(const AllocaInst *slot, bool calleesMayWrite) {
  // Each address, and whether a callee has it.
  SetVector<std::pair<const Value *, unsigned>> addresses;
  addresses.insert({slot, false});
  for (size_t next = 0; next < addresses.size(); ++next) {
    auto [address, isLent] = addresses[next];
    for (const Use &use : address->uses()) {
      const auto *user = cast<Instruction>(use.getUser());
      const auto *call = dyn_cast<CallBase>(user);
      unsigned number = use.getOperandNo();
      bool reads =
          isa<LoadInst>(user) || (isa<MemTransferInst>(user) && number == 1) ||
          (call && call->isArgOperand(&use) && call->isByValArgument(number));
      bool writes = (isa<StoreInst>(user) && number == 1) ||
                    isa<MemIntrinsic, LifetimeIntrinsic>(user);
      if (user->isVolatile())
        return false;
      if (reads || (writes && (!isLent || calleesMayWrite)) ||
          isCallOf(user, kBuiltFunction))
        continue;
      if (isa<GetElementPtrInst>(user))
        addresses.insert({user, isLent});
      else if (call && call->isArgOperand(&use) &&
               canBeCopied(call->getCalledFunction()))
        addresses.insert({call->getCalledFunction()->getArg(number), true});
      else
        return false;
    }
  }
  return true;
}

static Value *getWordAddress(IRBuilder<> &code, Value *slot, unsigned word) {
  return code.CreateConstInBoundsGEP1_32(code.getInt64Ty(), slot, word);
}

Function *ClosureUnpacker::getVariant(Function &callee, const Words &words) {
  WeakVH &known = variants[{callee.getName().str(), words}];
  if (known)
    return cast<Function>(known);
  LLVMContext &context = callee.getContext();
  SmallVector<Type *> types(callee.getFunctionType()->params());
  for (unsigned count : words)
    types.append(count, Type::getInt64Ty(context));
  Function *variant = Function::Create(
      FunctionType::get(callee.getReturnType(), types, /*isVarArg=*/false),
      Function::InternalLinkage, callee.getName() + ".unpacked",
      callee.getParent());
  known = variant;
  ValueToValueMapTy values;
  for (auto [from, to] : zip(callee.args(), variant->args()))
    values[&from] = &to;
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(variant, &callee, values,
                    CloneFunctionChangeType::LocalChangesOnly, returns);
  variant->setVisibility(Function::DefaultVisibility);
  variant->setDSOLocal(true);

  IRBuilder<> code(&variant->front(), variant->front().begin());
  unsigned next = callee.arg_size();
  for (auto [argument, count] : zip(variant->args(), words)) {
    if (!count)
      continue;
    AllocaInst *slot =
        code.CreateAlloca(llvm::ArrayType::get(code.getInt64Ty(), count));
    slot->setAlignment(Align(2 * kWord));
    argument.replaceAllUsesWith(slot);
    variant->setAttributes(variant->getAttributes().removeParamAttributes(
        context, argument.getArgNo()));
    for (unsigned word = 0; word < count; ++word)
      code.CreateStore(variant->getArg(next++),
                       getWordAddress(code, slot, word));
  }
  return variant;
}

static void redirect(CallBase &call, Function *variant,
                     ArrayRef<unsigned> words) {
  IRBuilder<> code(&call);
  SmallVector<Value *> arguments(call.args());
  AttributeList attributes = call.getAttributes();
  for (auto [number, count] : enumerate(words)) {
    if (!count)
      continue;
    Value *slot = std::exchange(arguments[number],
                                PoisonValue::get(arguments[number]->getType()));
    attributes = attributes.removeParamAttributes(call.getContext(), number);
    for (unsigned word = 0; word < count; ++word)
      arguments.push_back(code.CreateAlignedLoad(
          code.getInt64Ty(), getWordAddress(code, slot, word), Align(1)));
  }
  CallBase *direct = nullptr;
  if (auto *invoke = dyn_cast<InvokeInst>(&call))
    direct = code.CreateInvoke(variant, invoke->getNormalDest(),
                               invoke->getUnwindDest(), arguments);
  else
    direct = code.CreateCall(variant, arguments);
  direct->setAttributes(attributes);
  direct->setCallingConv(call.getCallingConv());
  call.replaceAllUsesWith(direct);
  call.eraseFromParent();
}

SetVector<Function *>
ClosureUnpacker::run(Module &module,
                     function_ref<bool(const Value *)> isClosure) {
  const DataLayout &layout = module.getDataLayout();
  auto countWords = [&](CallBase &call, unsigned number) -> unsigned {
    auto *slot = dyn_cast<AllocaInst>(call.getArgOperand(number));
    if (!slot || !isClosure(slot) || !slot->isStaticAlloca() ||
        slot->getAlign() > 2 * kWord)
      return 0;
    bool isCopy = call.isByValArgument(number);
    uint64_t size =
        (isCopy ? layout.getTypeAllocSize(call.getParamByValType(number))
                : *slot->getAllocationSize(layout))
            .getKnownMinValue();
    return size % kWord == 0 && size / kWord <= kMostWords &&
                   (isCopy ||
                    isOnlyAccessed(slot, call.paramHasAttr(
                                             number, Attribute::DeadOnReturn)))
               ? size / kWord
               : 0;
  };
  SmallVector<std::tuple<CallBase *, Function *, Words>> calls;
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      if (!call || call->hasOperandBundles() || call->isMustTailCall() ||
          !canBeCopied(call->getCalledFunction()))
        continue;
      Words words;
      for (unsigned number = 0; number < call->arg_size(); ++number)
        words.push_back(countWords(*call, number));
      if (count(words, 0U) != ssize(words))
        calls.emplace_back(call, call->getCalledFunction(), words);
    }
  }
  SetVector<Function *> changed;
  for (auto &[call, callee, words] : calls) {
    Function *variant = getVariant(*callee, words);
    changed.insert_range(ArrayRef<Function *>{call->getFunction(), variant});
    redirect(*call, variant, words);
  }
  return changed;
}

} // namespace memopt::coll::lift
