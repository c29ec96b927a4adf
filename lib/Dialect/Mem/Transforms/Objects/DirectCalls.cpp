//===- DirectCalls.cpp - Make indirect calls direct -----------------------===//
//
// A call that can only run one function names it. One that can run two compares
// its pointer with the first. Each target must have just the type and calling
// convention of the call.
//
// A direct call shows LLVM the callee, which it does not always survive. So the
// call stays indirect if the callee
//
// - needs target features that the caller lacks, must be inlined, or must not
//   be called by name. The back end would crash or report an error;
// - may synchronize. LLVM's GlobalsAA overlooks the atomics in a callee, and
//   keeps a static variable in a register across them;
// - may `longjmp`. LLVM deletes a store before that to memory whose address it
//   sees go nowhere else (llvm-project issue 57110).
//
// Unknown code may do the last two, and link-time optimization may reveal it.
// This is the only rewrite that makes a callee known: no other replaces a load
// with the address of a function.
//
//===----------------------------------------------------------------------===//

#include "Objects.h"

#include "CallVersions.h"
#include "memopt/Dialect/Mem/Utils/FunctionCopies.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

template <typename CallT>
static bool canCall(CallT call, LLVM::LLVMFuncOp target) {
  // The call alone says how each argument is passed, until it has a callee.
  auto passesAlike = [&](unsigned index) {
    ArrayAttr attributes = call.getArgAttrsAttr();
    auto own = attributes && index < attributes.size()
                   ? cast<DictionaryAttr>(attributes[index])
                   : DictionaryAttr::get(call.getContext());
    return llvm::all_of(ArrayRef<StringRef>{"llvm.byval", "llvm.sret",
                                            "llvm.inreg", "llvm.nest"},
                        [&](StringRef name) {
                          return own.get(name) ==
                                 target.getArgAttr(index, name);
                        });
  };
  return !call.getVarCalleeType() && call.getOpBundleOperands().empty() &&
         call.getCalleeFunctionType() == target.getFunctionType() &&
         call.getCConv() == target.getCConv() && !target.getConvergent() &&
         !hasLLVMAttribute(target, "returns_twice") &&
         llvm::all_of(llvm::seq(target.getNumArguments()), passesAlike);
}

static ArrayRef<StringAttr> getTargetFeatures(LLVM::LLVMFuncOp function) {
  LLVM::TargetFeaturesAttr features = function.getTargetFeaturesAttr();
  return features ? features.getFeatures() : ArrayRef<StringAttr>();
}

/// Whether the back end takes a direct call of `target` in `caller`.
static bool canName(LLVM::LLVMFuncOp caller, LLVM::LLVMFuncOp target) {
  return !target.isAlwaysInline() &&
         caller.getTargetCpuAttr() == target.getTargetCpuAttr() &&
         getTargetFeatures(caller) == getTargetFeatures(target) &&
         !hasLLVMAttribute(target, "dontcall-error") &&
         !hasLLVMAttribute(target, "dontcall-warn");
}

/// LLVM's inliner has run by now. It would have taken a small leaf function.
static bool isWorthInlining(LLVM::LLVMFuncOp caller, LLVM::LLVMFuncOp target) {
  constexpr unsigned kMaxInlinedOps = 40;
  return !target.isExternal() && !target.isNoInline() && mayOptimize(target) &&
         llvm::none_of(ArrayRef<StringRef>{"optsize", "minsize", "strictfp",
                                           "null_pointer_is_valid", "naked"},
                       [&](StringRef name) {
                         return hasLLVMAttribute(caller, name) ||
                                hasLLVMAttribute(target, name);
                       }) &&
         countOps(target) <= kMaxInlinedOps && !findObstacleToClone(target) &&
         !target
              .walk([](Operation *op) {
                return WalkResult(
                    failure(isa<LLVM::CallOp, LLVM::InvokeOp,
                                LLVM::CallIntrinsicOp, LLVM::AllocaOp>(op)));
              })
              .wasInterrupted();
}

SmallVector<DirectCall>
memopt::mem::detail::planDirectCalls(const ObjectContext &context) {
  SmallVector<DirectCall> plans;
  for (Operation *op : context.calls) {
    auto call = dyn_cast<LLVM::CallOp>(op);
    if (!getCalleeName(op).empty() ||
        cast<LLVM::LLVMPointerType>(op->getOperand(0).getType())
            .getAddressSpace() ||
        (call && (call.getTailCallKind() == LLVM::TailCallKind::MustTail ||
                  call.getConvergent())))
      continue;
    const Effects *effects = context.modRef.getEffects(op);
    if (effects->writes->find_first() == int(kAllShared) ||
        (effects->mayExit && context.modRef.mayResume()))
      continue;
    auto caller = op->getParentOfType<LLVM::LLVMFuncOp>();
    CallTargets targets = context.pointsTo.getCallTargets(op->getOperand(0));
    if (!targets.isComplete || targets.functions.empty() ||
        targets.functions.size() > 2 ||
        !llvm::all_of(targets.functions, [&](Operation *function) {
          auto target = dyn_cast<LLVM::LLVMFuncOp>(function);
          return target && canName(caller, target) &&
                 (call ? canCall(call, target)
                       : canCall(cast<LLVM::InvokeOp>(op), target));
        }))
      continue;
    plans.push_back({op, {}});
    for (Operation *target : targets.functions) {
      plans.back().callees.push_back(FlatSymbolRefAttr::get(target));
      plans.back().inlines.push_back(
          call && !effects->observable &&
          isWorthInlining(caller, cast<LLVM::LLVMFuncOp>(target)));
    }
  }
  return plans;
}

static void setCallee(Operation *op, Attribute name, bool inlines) {
  if (auto call = dyn_cast<LLVM::CallOp>(op)) {
    call.getCalleeOperandsMutable().erase(0);
    if (inlines && !call.getNoInline())
      call.setAlwaysInline(true);
  } else {
    cast<LLVM::InvokeOp>(op).getCalleeOperandsMutable().erase(0);
  }
  op->setAttr("callee", name);
}

void memopt::mem::detail::makeDirect(const DirectCall &plan) {
  const auto &[call, names, inlines] = plan;
  FlatSymbolRefAttr first = names[0];
  if (names.size() == 2 && !canVersionCall(call))
    return;
  if (!kObjectReporter.mayRewrite(call))
    return;
  kObjectReporter.passed(call, "Direct", [&] {
    std::string text = ("call made direct: it runs '" + first.getValue()).str();
    if (names.size() == 2)
      text += ("' or '" + names[1].getValue()).str();
    return text + "'";
  });
  if (names.size() == 1)
    return setCallee(call, first, inlines[0]);

  OpBuilder builder(call);
  Value pointer = call->getOperand(0);
  Value test = LLVM::ICmpOp::create(
      builder, call->getLoc(), LLVM::ICmpPredicate::eq, pointer,
      LLVM::AddressOfOp::create(builder, call->getLoc(), pointer.getType(),
                                first));
  auto copies = versionCall(call, test);
  for (auto [copy, name, isInlined] : llvm::zip(copies, names, inlines))
    setCallee(copy, name, isInlined);
}
