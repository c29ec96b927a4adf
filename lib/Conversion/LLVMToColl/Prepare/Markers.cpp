//===- Markers.cpp - Calls that carry facts to the plan -------------------===//

#include "Markers.h"

#include "memopt/Containers/ModuleSummary.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace memopt::coll::lift {

static constexpr StringLiteral kCopySuffix = ".bound";

bool isCallOf(const Value *value, StringRef name) {
  const auto *call = dyn_cast<CallBase>(value);
  return call && call->getCalledFunction() &&
         call->getCalledFunction()->getName() == name;
}

SmallVector<CallBase *> getCallsOf(Function &function) {
  SmallVector<CallBase *> calls;
  for (Use &use : function.uses())
    if (auto *call = dyn_cast<CallBase>(use.getUser());
        call && call->isCallee(&use) && call->getCalledFunction())
      calls.push_back(call);
  return calls;
}

SmallVector<CallBase *> getCallsOf(Module &module, StringRef name) {
  Function *function = module.getFunction(name);
  return function ? getCallsOf(*function) : SmallVector<CallBase *>();
}

CallInst *callMarker(IRBuilder<> &code, const Twine &name,
                     ArrayRef<Value *> arguments, Type *result) {
  FunctionCallee callee =
      code.GetInsertBlock()->getModule()->getOrInsertFunction(
          name.str(),
          FunctionType::get(
              result ? result : code.getVoidTy(),
              map_to_vector(arguments, std::mem_fn(&Value::getType)),
              /*isVarArg=*/false));
  cast<Function>(callee.getCallee())->setDoesNotThrow();
  return code.CreateCall(callee, arguments);
}

void markSlot(AllocaInst *slot, StringRef function, int64_t number) {
  BasicBlock::iterator after = slot->getIterator();
  while (isa<AllocaInst>(after))
    ++after;
  IRBuilder<> code(slot->getParent(), after);
  callMarker(code, function, {slot, code.getInt64(number)});
}

int64_t getSeedNumber(const CallBase *marker) {
  return cast<ConstantInt>(marker->getArgOperand(1))->getSExtValue();
}

void refuse(Value *pointer, Instruction *at, const Twine &reason) {
  IRBuilder<> code(at->getParent(), isa<PHINode>(at)
                                        ? at->getParent()->getFirstInsertionPt()
                                        : at->getIterator());
  code.SetCurrentDebugLocation(at->getDebugLoc());
  callMarker(code, kRefusePrefix + reason, pointer);
}

SmallVector<Origin> findOrigins(Value *pointer, CallBase *call) {
  SmallVector<Origin> origins, pending = {{pointer, call, false}};
  DenseSet<std::pair<const Value *, unsigned>> seen;
  while (!pending.empty()) {
    Origin each = pending.pop_back_val();
    Function *function = each.site->getFunction();
    if (containers::isMember(*function) ||
        containers::isModelSymbol(function->getName()))
      continue;
    each.isOurs |= containers::isOurSymbol(function->getName());
    SmallVector<const Value *> objects;
    getUnderlyingObjects(each.object, objects, nullptr, /*MaxLookup=*/0);
    for (const Value *object : objects) {
      if (!seen.insert({object, each.isOurs}).second)
        continue;
      const auto *argument = dyn_cast<Argument>(object);
      SmallVector<CallBase *> callers;
      if (argument)
        callers = getCallsOf(*function);
      for (CallBase *caller : callers)
        pending.push_back(
            {caller->getArgOperand(argument->getArgNo()), caller, each.isOurs});
      if (callers.empty())
        origins.push_back(
            {const_cast<Value *>(object), each.site, each.isOurs});
    }
  }
  return origins;
}

Function *copyPrivately(Function &function) {
  ValueToValueMapTy values;
  Function *copy = CloneFunction(&function, values);
  copy->setName(function.getName().split(kCopySuffix).first + kCopySuffix);
  auto &functions = function.getParent()->getFunctionList();
  functions.splice(function.getIterator(), functions, copy->getIterator());
  copy->setComdat(nullptr);
  copy->setLinkage(Function::InternalLinkage);
  return copy;
}

void restoreNames(Module &module) {
  for (Function &function : module)
    if (StringRef name = function.getName().split(kCopySuffix).first;
        function.hasLocalLinkage() && !module.getNamedValue(name))
      function.setName(name.str());
}

} // namespace memopt::coll::lift
