//===- StackFrames.cpp - How much a function's frame may grow -------------===//
//
// The new slots along any chain of calls take at most `kStackBytes` together.
//
//===----------------------------------------------------------------------===//

#include "Objects.h"

#include "memopt/Analysis/Library/Behavior.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

static constexpr uint64_t kStackBytes = 1024;

bool mem::detail::endsProcess(StringRef name) {
  return llvm::is_contained({"abort", "exit", "_Exit", "__assert_fail",
                             "_ZSt9terminatev", "__clang_call_terminate"},
                            name);
}

/// Whether `call` may run outside code that calls back without a bound. The
/// allocator and the runtime of exceptions do not.
static bool mayCallBack(Operation *call, const Effects &effects,
                        const ObjectContext &context) {
  StringRef name = getCalleeName(call);
  if (effects.onlyAllocates || effects.onlyFrees || endsProcess(name) ||
      (!effects.observable && effects.reads->find_first() != int(kAllShared)) ||
      (name.starts_with("_ZSt") && name.contains("__throw_")) ||
      llvm::is_contained({"__cxa_allocate_exception", "__cxa_throw",
                          "__cxa_rethrow", "__cxa_begin_catch"},
                         name))
    return false;
  const auto *model =
      memopt::detail::findCallModel(call, context.pointsTo.getSymbols());
  return !model || !model->isAllocator();
}

/// Lists what `caller` may call. Null stands for outside code.
static void listCallees(const ObjectContext &context, Operation *caller,
                        SmallVectorImpl<Operation *> &callees) {
  const PointsToAnalysis &pointsTo = context.pointsTo;
  if (!caller) {
    for (const Object &object : pointsTo.getObjects())
      if (object.kind == ObjectKind::Function && object.escaped &&
          SymbolTable::getSymbolName(object.site) != "main")
        callees.push_back(object.site);
    return;
  }
  caller->walk([&](Operation *op) {
    const Effects *effects =
        isAnyCall(op) ? context.modRef.getEffects(op) : nullptr;
    if (!effects)
      return;
    CallTargets targets = context.getTargets(op);
    llvm::append_range(callees, targets.functions);
    if ((!targets.isComplete || !llvm::all_of(targets.functions,
                                              [&](FunctionOpInterface target) {
                                                return pointsTo.isExact(target);
                                              })) &&
        mayCallBack(op, *effects, context))
      callees.push_back(nullptr);
  });
}

void memopt::mem::detail::planBottomUp(
    const ObjectContext &context,
    function_ref<uint64_t(FunctionOpInterface, bool, uint64_t)> plan) {
  DenseMap<Operation *, SmallVector<Operation *>> calleesOf;
  // The most bytes that new slots take in a function and in a chain of its
  // callees.
  DenseMap<Operation *, uint64_t> slotBytes;
  context.pointsTo.getSymbols().getCallGraph().forEachComponent(
      [&](ArrayRef<Operation *> members, bool isRecursive) {
        uint64_t taken = 0;
        for (Operation *member : members)
          for (Operation *callee : calleesOf[member])
            taken = std::max(taken, slotBytes.lookup(callee));
        for (Operation *member : members)
          if (auto function = dyn_cast_if_present<FunctionOpInterface>(member))
            taken += plan(function, isRecursive, kStackBytes - taken);
        for (Operation *member : members)
          slotBytes[member] = taken;
      },
      [&](Operation *caller, SmallVectorImpl<Operation *> &callees) {
        listCallees(context, caller, callees);
        calleesOf[caller].assign(callees);
      });
}

bool mem::detail::isMustTail(Operation *op) {
  auto call = dyn_cast<LLVM::CallOp>(op);
  return call && call.getTailCallKind() == LLVM::TailCallKind::MustTail;
}

bool mem::detail::hasUnusualFrame(LLVM::LLVMFuncOp function,
                                  const ModRefAnalysis &modRef) {
  return function.isAlwaysInline() ||
         hasLLVMAttribute(function, "warn-stack-size") ||
         modRef.mayResume(function) ||
         function
             .walk([](Operation *op) {
               return WalkResult(failure(isMustTail(op)));
             })
             .wasInterrupted();
}

void mem::detail::dropTailMark(Operation *op) {
  if (auto call = dyn_cast<LLVM::CallOp>(op)) {
    if (call.getTailCallKind() == LLVM::TailCallKind::Tail)
      call.setTailCallKind(LLVM::TailCallKind::None);
  } else if (op->getName().getStringRef().starts_with("llvm.intr.") ||
             isa<LLVM::CallIntrinsicOp>(op)) {
    // That is where an intrinsic has its mark.
    op->removeDiscardableAttr(memopt::detail::kCarriedAttr);
  }
}
