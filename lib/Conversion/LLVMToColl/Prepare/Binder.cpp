//===- Binder.cpp - Call the models for containers on trial ---------------===//
//
// A *seed* is a stack slot whose standard containers are on trial. A pointer is
// *bound* if it leads to a seed or into its elements. Each member that is
// called on a bound pointer is replaced with its thunk from runtime/Models:
//
//     call @"vector<int>::size"(%v)   becomes   call @memopt_std_size(%v,
//     @type)
//
// A function that is passed a bound pointer gets a copy for that, since its
// other callers still need the library's members.
//
// None of this has to be exact. If a call is missed, the plan sees the library
// read the container's bytes, and refuses it. If one is bound in vain, a
// function with no body is left, and the trial fails.
//
//===----------------------------------------------------------------------===//

#include "Binder.h"

#include "Closures.h"
#include "Handlers.h"
#include "Markers.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace memopt::coll::lift {

using containers::MemberSummary;

static constexpr StringLiteral
    kRefusedAttribute = "memopt-refused",
    kCaught = "it may grow where 'std::bad_alloc' is caught";

Binder::Binder(Module &module, const containers::Summary &summary, bool mayStop,
               function_ref<bool(int64_t)> isOnTrial,
               function_ref<bool(int64_t)> isRefused)
    : module(module), summary(summary), mayStop(mayStop), isOnTrial(isOnTrial),
      isRefused(isRefused) {
  chooseSeeds(getCallsOf(module, kSpareFunction));
}

static void setMarker(CallBase *marker, StringRef function) {
  FunctionCallee callee = marker->getModule()->getOrInsertFunction(
      function, marker->getFunctionType());
  cast<Function>(callee.getCallee())->setDoesNotThrow();
  marker->setCalledFunction(callee);
}

void Binder::chooseSeeds(ArrayRef<CallBase *> markers) {
  for (CallBase *marker : markers)
    if (int64_t number = getSeedNumber(marker);
        number >= 0 && (isOnTrial(number) || isRefused(number)))
      setMarker(marker, isRefused(number) ? kSpareFunction : kSeedFunction);
}

/// Puts the slots that `pointer` comes from on trial too. Returns true if one
/// is new.
bool Binder::seedOrigins(Value *pointer, CallBase &call) {
  bool isNew = false;
  for (const Origin &origin : findOrigins(pointer, &call)) {
    auto *slot = dyn_cast<AllocaInst>(origin.object);
    auto findMarker = [&](StringRef name) -> CallBase * {
      auto found = find_if(slot->users(),
                           [&](User *user) { return isCallOf(user, name); });
      return found == slot->user_end() ? nullptr : cast<CallBase>(*found);
    };
    if (!slot || findMarker(kSeedFunction))
      continue;
    CallBase *spare = findMarker(kSpareFunction);
    if (spare && isRefused(getSeedNumber(spare)))
      continue;
    if (spare)
      setMarker(spare, kSeedFunction);
    else
      markSlot(slot, kSeedFunction, -1);
    pending.insert(slot->getFunction());
    isNew = true;
  }
  return isNew;
}

void Binder::refuseOnce(CallBase &call, Value *pointer, const Twine &reason) {
  if (call.hasFnAttr(kRefusedAttribute) || !pointer->getType()->isPointerTy())
    return;
  call.addFnAttr(Attribute::get(call.getContext(), kRefusedAttribute));
  refuse(pointer, &call, reason);
}

/// Returns true if the call is now gone.
bool Binder::bindMember(CallBase &call, const Pointers &bound) {
  auto [type, member] =
      containers::getMember(call.getCalledFunction(), summary);
  SmallVector<Value *, 3> operands(call.args());
  if (type) {
    operands = {call.getArgOperand(call.hasStructRetAttr())};
    if (member->roles & MemberSummary::TakesContainer)
      operands.push_back(call.getArgOperand(call.arg_size() - 1));
  }
  auto *found =
      find_if(operands, [&](Value *each) { return bound.contains(each); });
  if (found == operands.end() || (type && !type->valueObstacle.empty()))
    return bindCallee(call, bound);
  Function *thunk = module.getFunction(member->valueThunk);
  if (!thunk || thunk->empty() ||
      thunk->getFunctionType() != call.getFunctionType()) {
    refuseOnce(call, *found, "its member '" + member->name + "' is used");
    return false;
  }
  if (!mayStop && member->roles & MemberSummary::MayAllocate &&
      catchesAllocation(call))
    refuseOnce(call, *found, kCaught);
  if (member->roles & MemberSummary::CopiesRange && type->elementSize == 1 &&
      !summary.mustLift && !summary.isForced)
    refuseOnce(call, *found, "the library copies a range of bytes faster");
  // The model's code then has the line of the call.
  stripDebugInfo(*thunk);
  Function *original = call.getCalledFunction();
  call.setCalledFunction(thunk);
  InlineFunctionInfo info;
  if (InlineFunction(call, info).isSuccess())
    return true;
  call.setCalledFunction(original);
  return false;
}

/// Has `call` go to a copy of its callee that expects bound pointers where the
/// call passes them. Returns true if that changes the call.
bool Binder::bindCallee(CallBase &call, const Pointers &bound) {
  Function *callee = call.getCalledFunction();
  if (!reaching.contains(callee) || !canBeCopied(callee))
    return false;
  std::string before =
      callee->getFnAttribute(kBoundAttribute).getValueAsString().str();
  before.resize(callee->arg_size(), '0');
  std::string mask = before;
  for (auto [digit, argument] : zip(mask, call.args())) {
    if (!bound.contains(argument))
      continue;
    digit = '1';
    if (!mayStop && allocating.contains(callee) && catchesAllocation(call))
      refuseOnce(call, argument, kCaught);
  }
  if (mask == before)
    return false;
  WeakVH &known = copies[{callee->getName().str(), mask}];
  if (!known) {
    Function *copy = copyPrivately(*callee);
    known = copy;
    copy->addFnAttr(kBoundAttribute, mask);
    SmallVector<CallBase *> markers;
    for (Instruction &each : instructions(copy))
      if (isCallOf(&each, kSeedFunction) || isCallOf(&each, kSpareFunction))
        markers.push_back(cast<CallBase>(&each));
    for (CallBase *marker : markers)
      marker->setArgOperand(
          1, ConstantInt::getSigned(
                 marker->getArgOperand(1)->getType(),
                 Seed{Seed::fromNumber(getSeedNumber(marker)).slot, true}
                     .getNumber()));
    chooseSeeds(markers);
    pending.insert(copy);
    reaching.insert(copy);
    if (allocating.contains(callee))
      allocating.insert(copy);
  }
  call.setCalledFunction(cast<Function>(known));
  return true;
}

/// Returns the values of `function` that lead to a seed or into its elements.
static SetVector<Value *> findBound(Function &function) {
  SetVector<Value *> bound;
  for (auto [digit, argument] :
       zip(function.getFnAttribute(kBoundAttribute).getValueAsString(),
           function.args()))
    if (digit == '1')
      bound.insert(&argument);
  for (Instruction &instruction : instructions(function))
    if (isCallOf(&instruction, kSeedFunction))
      bound.insert(getUnderlyingObject(instruction.getOperand(0)));
  for (size_t next = 0; next < bound.size(); ++next) {
    for (Use &use : bound[next]->uses()) {
      auto *call = dyn_cast<CallBase>(use.getUser());
      Function *callee = call ? call->getCalledFunction() : nullptr;
      if (isa<GetElementPtrInst, PHINode, SelectInst, PtrToIntInst,
              IntToPtrInst>(use.getUser()) ||
          (callee && callee->getName().starts_with(kStandardPrefix) &&
           call->getType()->isPointerTy()))
        bound.insert(use.getUser());
    }
  }
  return bound;
}

/// Returns true if it has changed anything.
bool Binder::bind(Function &function) {
  Pointers bound = findBound(function);
  SetVector<CallBase *> calls;
  for (Value *pointer : bound)
    for (User *user : pointer->users())
      if (auto *call = dyn_cast<CallBase>(user);
          call && call->getCalledFunction())
        calls.insert(call);
  bool changed = false;
  // Inlining replaces results, but none of those is in `bound` yet.
  for (CallBase *call : calls) {
    StringRef name = call->getCalledFunction()->getName();
    const Member *member =
        name.starts_with(kStandardPrefix) ? findMember(name) : nullptr;
    if (member && member->takesContainer()) {
      for (Value *operand : {call->getArgOperand(0), call->getArgOperand(2)})
        changed |= !bound.contains(operand) && seedOrigins(operand, *call);
    } else if (name == kBuiltFunction) {
      auto *room = dyn_cast<AllocaInst>(call->getArgOperand(1));
      if (room && isOnlyAccessed(room, /*calleesMayWrite=*/true)) {
        call->eraseFromParent();
        changed = true;
      }
    } else if (containers::isMember(*call->getCalledFunction())) {
      changed |= bindMember(*call, bound);
    } else {
      changed |= bindCallee(*call, bound);
    }
  }
  return changed;
}

SetVector<Function *> Binder::run() {
  SmallVector<Function *> members, allocators;
  for (Function &function : module) {
    if (function.hasFnAttribute(kBoundAttribute))
      pending.insert(&function);
    auto [type, member] = containers::getMember(&function, summary);
    if (!member || (type && !type->valueObstacle.empty()))
      continue;
    members.push_back(&function);
    if (member->roles & MemberSummary::MayAllocate && !function.doesNotThrow())
      allocators.push_back(&function);
  }
  reaching = findCallers(members);
  allocating = findCallers(allocators);
  // The thunks themselves stay as they are.
  for (CallBase *marker : getCallsOf(module, kSeedFunction))
    if (!containers::isModelSymbol(marker->getFunction()->getName()))
      pending.insert(marker->getFunction());

  SetVector<Function *> changed;
  while (!pending.empty())
    for (Function *function = pending.pop_back_val(); bind(*function);)
      changed.insert(function);
  return changed;
}

void Binder::finish() {
  for (CallBase *call : getCallsOf(module, kBuiltFunction)) {
    refuse(call->getArgOperand(0), call,
           "an element's constructor may keep its address");
    call->eraseFromParent();
  }
  for (CallBase *marker : getCallsOf(module, kSpareFunction))
    marker->eraseFromParent();
}

} // namespace memopt::coll::lift
