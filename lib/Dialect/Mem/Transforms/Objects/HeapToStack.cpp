//===- HeapToStack.cpp - Put small, short-lived objects on the stack ------===//
//
// Idea: a call of `malloc` can be a slot of its function's frame if nothing can
// reach the object once the function has ended, only the function's own calls
// of `free` release it, and one of those runs before the call does again. One
// slot then serves all that the call allocates.
//
// Any part of a program may replace or wrap `malloc`, to count its calls or to
// make them fail. So unless the module is the whole program, the slot is used
// only while the allocator is glibc's own, which also goes by a second name:
//
//   bool isLibc = malloc == __libc_malloc && free == __libc_free;
//   void *p = isLibc ? slot : malloc(8);
//   ...
//   if (!isLibc)
//     free(p);
//
// The slots along any chain of calls take at most `kStackBytes` together. A
// function that may be in a recursion gets none, and one that gets any is never
// inlined, since a later link could inline it into a recursion.
//
//===----------------------------------------------------------------------===//

#include "Objects.h"

#include "CallVersions.h"
#include "memopt/Analysis/ControlFlow/FlowGraph.h"
#include "memopt/Dialect/Mem/Utils/Accesses.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

static constexpr uint64_t kStackBytes = 1024;
/// What `malloc` gives at most, on any target.
static constexpr unsigned kAlignment = 16;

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
    StringRef name = getCalleeName(op);
    bool mayLeave =
        !effects->onlyAllocates && !effects->onlyFrees &&
        (effects->observable ||
         effects->reads->find_first() == int(kAllShared)) &&
        !llvm::is_contained({"abort", "exit", "_Exit", "__assert_fail"}, name);
    CallTargets targets{{}, /*isComplete=*/false};
    if (name.empty() && op->getNumOperands())
      targets = pointsTo.getCallTargets(op->getOperand(0));
    else if (auto callee = pointsTo.getSymbols()
                               .getCallGraph()
                               .getSymbolTable()
                               .lookup<FunctionOpInterface>(name))
      targets = {{callee}, /*isComplete=*/true};
    llvm::append_range(callees, targets.functions);
    if (mayLeave &&
        (!targets.isComplete ||
         !llvm::all_of(targets.functions, [&](FunctionOpInterface target) {
           return pointsTo.isExact(target);
         })))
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

static bool isFreeOf(Operation *op, Value pointer) {
  const auto *model = memopt::detail::findLibraryModel(getCalleeName(op));
  return isa<LLVM::CallOp>(op) && model &&
         model->traits & memopt::detail::LibraryModel::Frees &&
         op->getOperand(0) == pointer;
}

/// Whether `edge` is taken only if `pointer` is null.
static bool needsNull(FlowEdge edge, Value pointer) {
  auto branch = dyn_cast<LLVM::CondBrOp>(edge.from->end);
  auto test =
      branch ? branch.getCondition().getDefiningOp<LLVM::ICmpOp>() : nullptr;
  return test && test.getLhs() == pointer &&
         test.getRhs().getDefiningOp<LLVM::ZeroOp>() &&
         test.getPredicate() == (edge.index == 0 ? LLVM::ICmpPredicate::eq
                                                 : LLVM::ICmpPredicate::ne);
}

static bool isFreedBeforeItRunsAgain(LLVM::CallOp call,
                                     const FlowGraph &graph) {
  Value pointer = call.getResult();
  FlowNode *home = graph.findNode(pointer);
  if (!home || !graph.isComplete())
    return false;
  llvm::SmallSetVector<FlowNode *, 16> reached;
  reached.insert(home);
  for (size_t next = 0; next < reached.size(); ++next) {
    // A use of the pointer in its own node comes after the call.
    if (llvm::any_of(reached[next]->getOps(),
                     [&](Operation &op) { return isFreeOf(&op, pointer); }))
      continue;
    for (FlowEdge edge : reached[next]->outgoing) {
      if (needsNull(edge, pointer))
        continue;
      if (edge.to == home)
        return false;
      reached.insert(edge.to);
    }
  }
  return true;
}

/// Whether `access` may hand the object of `call` back to the allocator, in a
/// way that would stay.
static bool mayRelease(FieldAccess access, LLVM::CallOp call,
                       const ModRefAnalysis &modRef) {
  if (!access.writes || !isCall(access.op) || access.op == call ||
      isFreeOf(access.op, call.getResult()))
    return false;
  const Effects *effects = modRef.getEffects(access.op);
  // These four are observable and write the object, but never free it.
  return (effects->observable || effects->onlyFrees) &&
         !llvm::is_contained({"fgets", "fread", "snprintf", "sprintf"},
                             getCalleeName(access.op));
}

/// Why the objects of `call` cannot be in its frame, or nothing.
static std::string findOtherOwner(LLVM::CallOp call,
                                  const ObjectContext &context) {
  auto function = call->getParentOfType<LLVM::LLVMFuncOp>();
  const ObjectSet &objects = context.pointsTo.getPointsTo(call.getResult());
  if (objects.empty())
    return "it may outlive its function";
  for (ObjectId object : objects) {
    if (!context.isTracked(object))
      return "it escapes";
    if (context.modRef.outlives(object, function))
      return "it may outlive its function";
    for (FieldId field : context.modRef.getFieldsOf(object))
      for (FieldAccess access : context.modRef.getAccesses(field))
        if (mayRelease(access, call, context.modRef))
          return describeOp(access.op) + " may release it";
  }
  return "";
}

/// Whether the frame is used in a way that a new slot would not survive, or has
/// a limit on its size.
static bool hasUnusualFrame(LLVM::LLVMFuncOp function,
                            const ModRefAnalysis &modRef) {
  return function.isAlwaysInline() ||
         hasLLVMAttribute(function, "warn-stack-size") ||
         function
             .walk([&](Operation *op) {
               const Effects *effects = modRef.getEffects(op);
               auto call = dyn_cast<LLVM::CallOp>(op);
               return (effects && effects->returnsTwice) ||
                              (call && call.getTailCallKind() ==
                                           LLVM::TailCallKind::MustTail)
                          ? WalkResult::interrupt()
                          : WalkResult::advance();
             })
             .wasInterrupted();
}

/// Whether the slot of `call` can depend on a test for glibc's allocator.
static bool canTestAllocator(LLVM::CallOp call) {
  return getTriple(call->getParentOfType<ModuleOp>()).isOSGlibc() &&
         canVersionCall(call) &&
         llvm::all_of(call->getUsers(), [&](Operation *user) {
           return !isFreeOf(user, call.getResult()) || canVersionCall(user);
         });
}

/// Adds the slots for `calls`, which are in `function`, and returns their
/// bytes.
static uint64_t planSlots(LLVM::LLVMFuncOp function,
                          ArrayRef<LLVM::CallOp> calls, bool isRecursive,
                          uint64_t room, const ObjectContext &context,
                          SmallVectorImpl<StackSlot> &slots) {
  FlowGraph graph(function.getBody());
  if (hasUnusualFrame(function, context.modRef))
    room = 0;
  auto findObstacle = [&](LLVM::CallOp call, uint64_t size) -> std::string {
    if (std::string owner = findOtherOwner(call, context); !owner.empty())
      return owner;
    if (!context.pointsTo.isWholeProgram() && !canTestAllocator(call))
      return "the allocator may have been replaced";
    if (isRecursive && !hasLLVMAttribute(function, "norecurse"))
      return "its function may be recursive";
    if (size > room)
      return "its function's frame cannot take it";
    // Each try takes room, which bounds the time too.
    room -= size;
    return isFreedBeforeItRunsAgain(call, graph)
               ? ""
               : "it may still be live when the next is made";
  };

  uint64_t taken = 0;
  for (LLVM::CallOp call : calls) {
    uint64_t size =
        memopt::detail::getAllocatedSize(call, context.queries.getLayout())
            .value_or(0);
    if (!size || size > kObjectBytes)
      continue;
    std::string obstacle = findObstacle(call, llvm::alignTo(size, kAlignment));
    if (obstacle.empty() && !kObjectReporter.mayRewrite(call))
      continue;
    if (!obstacle.empty()) {
      kObjectReporter.missed(call, "OnHeap", [&] {
        return "object stays on the heap: " + obstacle;
      });
      continue;
    }
    taken += llvm::alignTo(size, kAlignment);
    slots.push_back({call, size});
  }
  return taken;
}

SmallVector<StackSlot>
memopt::mem::detail::planHeapToStack(const ObjectContext &context) {
  DenseMap<Operation *, SmallVector<LLVM::CallOp>> allocations;
  for (Operation *op : context.calls) {
    const Effects *effects = context.modRef.getEffects(op);
    if (!isa<LLVM::CallOp>(op) || !effects || !effects->onlyAllocates ||
        effects->observable)
      continue;
    const auto *model = memopt::detail::findLibraryModel(getCalleeName(op));
    if (model && model->takesOnlySizes())
      allocations[op->getParentOfType<LLVM::LLVMFuncOp>()].push_back(
          cast<LLVM::CallOp>(op));
  }
  SmallVector<StackSlot> slots;
  if (allocations.empty())
    return slots;
  planBottomUp(context, [&](FunctionOpInterface function, bool isRecursive,
                            uint64_t room) {
    auto found = allocations.find(function);
    return found == allocations.end()
               ? 0
               : planSlots(cast<LLVM::LLVMFuncOp>(*function), found->second,
                           isRecursive, room, context, slots);
  });
  return slots;
}

/// A call that is marked `tail` promises to touch no slot of its caller.
static void dropTailMarks(LLVM::LLVMFuncOp function) {
  function.walk([](Operation *op) {
    if (auto call = dyn_cast<LLVM::CallOp>(op)) {
      if (call.getTailCallKind() == LLVM::TailCallKind::Tail)
        call.setTailCallKind(LLVM::TailCallKind::None);
    } else if (op->getName().getStringRef().starts_with("llvm.intr.") ||
               isa<LLVM::CallIntrinsicOp>(op)) {
      // That is where an intrinsic has its mark.
      op->removeDiscardableAttr("memopt.carried");
    }
  });
}

/// Builds the test whether `call` runs glibc's own function.
static Value buildIsLibc(OpBuilder &builder, LLVM::CallOp call,
                         SymbolTable &symbols) {
  Location loc = call.getLoc();
  std::string name = ("__libc_" + getCalleeName(call)).str();
  if (!symbols.lookup(name)) {
    OpBuilder detached(builder.getContext());
    symbols.insert(LLVM::LLVMFuncOp::create(detached, loc, name,
                                            call.getCalleeFunctionType(),
                                            LLVM::Linkage::ExternWeak));
  }
  Type pointer = LLVM::LLVMPointerType::get(builder.getContext());
  Value called =
      LLVM::AddressOfOp::create(builder, loc, pointer, getCalleeName(call));
  Value own = LLVM::AddressOfOp::create(builder, loc, pointer, name);
  return LLVM::ICmpOp::create(builder, loc, LLVM::ICmpPredicate::eq, called,
                              own);
}

static void moveToSlot(LLVM::CallOp call, uint64_t size, SymbolTable &symbols,
                       bool isWholeProgram) {
  auto frees = llvm::filter_to_vector(call->getUsers(), [&](Operation *user) {
    return isFreeOf(user, call.getResult());
  });
  Location loc = call.getLoc();
  OpBuilder builder = OpBuilder::atBlockBegin(
      &call->getParentOfType<LLVM::LLVMFuncOp>().front());
  Value one = LLVM::ConstantOp::create(builder, loc, builder.getI32Type(), 1);
  Value slot = LLVM::AllocaOp::create(
      builder, loc, call.getResult().getType(),
      LLVM::LLVMArrayType::get(builder.getI8Type(), size), one, kAlignment);

  if (!isWholeProgram) {
    builder.setInsertionPoint(call);
    Value isLibc = buildIsLibc(builder, call, symbols);
    if (!frees.empty())
      isLibc = LLVM::AndOp::create(
          builder, loc, isLibc,
          buildIsLibc(builder, cast<LLVM::CallOp>(frees[0]), symbols));
    call = cast<LLVM::CallOp>(versionCall(call, isLibc)[0]);
    for (Operation *&release : frees)
      release = versionCall(release, isLibc)[0];
  }

  builder.setInsertionPoint(call);
  LLVM::LifetimeStartOp::create(builder, loc, slot);
  if (memopt::detail::allocatesZeros(call)) {
    Value zero = LLVM::ConstantOp::create(builder, loc, builder.getI8Type(), 0);
    LLVM::MemsetOp::create(
        builder, loc, slot, zero,
        LLVM::ConstantOp::create(builder, loc,
                                 builder.getI64IntegerAttr(int64_t(size))),
        /*isVolatile=*/false);
  }
  for (Operation *release : frees) {
    builder.setInsertionPoint(release);
    LLVM::LifetimeEndOp::create(builder, release->getLoc(), slot);
    release->erase();
  }
  call.getResult().replaceAllUsesWith(slot);
  call.erase();
}

void memopt::mem::detail::moveToStack(ArrayRef<StackSlot> slots,
                                      ModuleOp module, bool isWholeProgram) {
  SymbolTableCollection symbols;
  DenseSet<Operation *> changed;
  for (auto [call, size] : slots) {
    auto function = call->getParentOfType<LLVM::LLVMFuncOp>();
    if (changed.insert(function).second) {
      dropTailMarks(function);
      function.setNoInline(true);
      function.setInlineHint(false);
    }
    kObjectReporter.passed(call, "OnStack",
                           "object moved from the heap to the stack");
    moveToSlot(call, size, symbols.getSymbolTable(module), isWholeProgram);
  }
}
