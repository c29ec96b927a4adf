//===- Handlers.cpp - Where std::bad_alloc may be caught ------------------===//

#include "Handlers.h"

#include "Closures.h"
#include "Markers.h"
#include "memopt/Support/Callees.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace memopt::coll::lift {

/// Returns true if all ways on from `pad` end in `std::terminate`, as they do
/// in a function that is `noexcept`.
static bool onlyTerminates(const BasicBlock *pad) {
  SetVector<const BasicBlock *> blocks;
  blocks.insert(pad);
  for (size_t next = 0; next < blocks.size(); ++next) {
    const BasicBlock *block = blocks[next];
    if (any_of(*block, [](const Instruction &each) {
          return isCallOf(&each, "__cxa_begin_catch") ||
                 isa<ReturnInst, ResumeInst>(each);
        }))
      return false;
    blocks.insert_range(successors(block));
  }
  return true;
}

/// Returns true if the function of `call` may catch one of `types`, or a
/// `std::logic_error`.
static bool catches(const CallBase &call, ArrayRef<StringRef> types) {
  const auto *invoke = dyn_cast<InvokeInst>(&call);
  if (!invoke)
    return false;
  const LandingPadInst *pad = invoke->getLandingPadInst();
  return any_of(pad->operands(),
                [&](const Value *clause) {
                  return !isa<GlobalValue>(clause) ||
                         is_contained(types, clause->getName()) ||
                         is_contained(
                             {"_ZTISt9exception", "_ZTISt11logic_error"},
                             clause->getName());
                }) &&
         !onlyTerminates(pad->getParent());
}

bool catchesAllocation(const CallBase &call) {
  return catches(call, {"_ZTISt9bad_alloc", "_ZTISt20bad_array_new_length",
                        "_ZTISt12length_error"});
}

static bool isMain(const Function &function) {
  return function.getName() == "main" && function.use_empty();
}

void markUncaughtRanges(Module &module) {
  if (handlesAllocation(module))
    return;
  constexpr StringLiteral kType = "_ZTISt12out_of_range";
  // The functions that a handler may be above.
  SetVector<const Function *> covered;
  for (Function &function : module)
    if (!isMain(function) &&
        (!function.hasLocalLinkage() || function.hasAddressTaken() ||
         any_of(getCallsOf(function), [&](CallBase *call) {
           return catches(*call, StringRef(kType));
         })))
      covered.insert(&function);
  addCallees(covered);
  for (StringRef name :
       {"_ZSt20__throw_out_of_rangePKc", "_ZSt24__throw_out_of_range_fmtPKcz"})
    for (CallBase *call : getCallsOf(module, name))
      if (!covered.contains(call->getFunction()) &&
          !catches(*call, StringRef(kType)))
        call->setDoesNotThrow();
}

bool handlesAllocation(const Module &module) {
  return module.getFunction("_ZSt15set_new_handlerPFvvE") ||
         module.getFunction("_ZSt13set_terminatePFvvE");
}

SetVector<Function *> findCallers(ArrayRef<Function *> functions) {
  SetVector<Function *> reached(from_range, functions);
  for (size_t next = 0; next < reached.size(); ++next)
    for (User *user : reached[next]->users())
      if (auto *call = dyn_cast<CallBase>(user);
          call && call->getCalledFunction() == reached[next])
        reached.insert(call->getFunction());
  return reached;
}

SetVector<Function *> isolateUncaught(ArrayRef<Function *> wanted,
                                      bool hasExceptions) {
  SetVector<Function *> leading = findCallers(wanted), uncaught;
  for (Function *function : leading)
    if ((hasExceptions && function->doesNotThrow()) || isMain(*function))
      uncaught.insert(function);
  DenseMap<Function *, Function *> copies;
  for (size_t next = 0; next < uncaught.size(); ++next) {
    for (Instruction &instruction : instructions(uncaught[next])) {
      auto *call = dyn_cast<CallBase>(&instruction);
      Function *callee = call ? call->getCalledFunction() : nullptr;
      if (!leading.contains(callee) || uncaught.contains(callee) ||
          !canBeCopied(callee) || catchesAllocation(*call))
        continue;
      Function *&copy = copies[callee];
      if (!copy)
        uncaught.insert(copy = copyPrivately(*callee));
      call->setCalledFunction(copy);
    }
  }
  return uncaught;
}

} // namespace memopt::coll::lift
