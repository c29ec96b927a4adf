//===- SimplifyObjects.cpp - Rewrites that look at a whole object ---------===//

#include "Objects.h"

#include "Allocations.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/Accesses.h"
#include "memopt/Utils/ModulePass.h"

namespace memopt::mem {
#define GEN_PASS_DEF_MARKSAFELOADSPASS
#define GEN_PASS_DEF_SIMPLIFYBUFFERSPASS
#define GEN_PASS_DEF_SIMPLIFYCALLSPASS
#define GEN_PASS_DEF_SIMPLIFYFIELDSPASS
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

bool ObjectContext::isTracked(ObjectId id) const {
  const Object &object = pointsTo.getObjects()[id];
  return !object.escaped && !object.exposed &&
         (object.kind == ObjectKind::Heap || object.kind == ObjectKind::Stack ||
          object.kind == ObjectKind::Global);
}

CallTargets ObjectContext::getTargets(Operation *call) const {
  if (getCalleeName(call).empty() && call->getNumOperands())
    return pointsTo.getCallTargets(call->getOperand(0));
  if (FunctionOpInterface callee =
          pointsTo.getSymbols().getCallGraph().getCallee(call))
    return {{callee}, /*isComplete=*/true};
  return {{}, /*isComplete=*/false};
}

ObjectContext::ObjectContext(ModuleOp module, const ModRefAnalysis &modRef,
                             const AliasQueries &queries)
    : modRef(modRef), pointsTo(modRef.getPointsTo()), queries(queries) {
  for (auto function : module.getOps<FunctionOpInterface>())
    if (mayOptimize(function) && !getEntry(function))
      function.getFunctionBody().walk([&](Operation *op) {
        if (isCall(op) && isLLVMOp(function))
          calls.push_back(op);
        else if (isPlainAccess(op))
          accesses.insert(op);
      });
}

/// Gives `load` its `kOrdinaryAttr`, if it has earned it.
static void markIfOrdinary(LLVM::LoadOp load, const ObjectContext &context) {
  const ObjectSet &objects = context.pointsTo.getPointsTo(load.getAddr());
  if (objects.empty())
    return;
  for (ObjectId id : objects)
    if (!context.isTracked(id))
      return;
  const Layout &layout = context.queries.getLayout();
  const TypeLayout *loaded = layout.get(load.getType());
  Address address = context.queries.decompose(load.getAddr());
  auto offset = int64_t(address.offset);
  if (!loaded || !address.base || !address.terms.empty() ||
      !llvm::isInt<31>(offset))
    return;
  SmallVector<Place> places = context.pointsTo.getPlaces(address.base);
  bool isInBounds = !places.empty() && llvm::all_of(places, [&](Place place) {
    Operation *site = context.pointsTo.getObjects()[place.object].site;
    return context.isTracked(place.object) && place.offsets.isBounded() &&
           place.offsets.min + offset >= 0 &&
           place.offsets.max + offset + loaded->storeSize <=
               memopt::detail::getAllocatedSize(site, layout).value_or(0);
  });
  load->setDiscardableAttr(kOrdinaryAttr,
                           BoolAttr::get(load.getContext(), isInBounds));
}

namespace {
/// What is to become of the heap objects of a module.
struct HeapPlans {
  SmallVector<StackSlot, 0> slots;
  SmallVector<SpareBlock, 0> spares;
};
} // namespace

static HeapPlans planHeapObjects(const ObjectContext &context) {
  AllocationFinder finder(context);
  DenseMap<Operation *, SmallVector<Operation *>> calls;
  for (Operation *call : context.calls)
    if (!finder.findAll(call).empty())
      calls[call->getParentOfType<LLVM::LLVMFuncOp>()].push_back(call);
  HeapPlans plans;
  if (calls.empty())
    return plans;
  planBottomUp(
      context,
      [&](FunctionOpInterface function, bool isRecursive,
          uint64_t room) -> uint64_t {
        // A wrapper may have been excluded since.
        SmallVector<Allocation, 1> allocations;
        for (Operation *call : calls.lookup(function))
          allocations.append(finder.findAll(call));
        if (allocations.empty())
          return 0;
        FlowGraph graph(function.getFunctionBody());
        LoopInfo loops(graph);
        // Each costs a walk of the function.
        constexpr size_t kMaxAllocations = 32;
        auto found = std::exchange(allocations, {});
        for (bool isInLoop : {true, false})
          for (const Allocation &each : found)
            if (bool(loops.getLoopFor(each.getCall()->getBlock())) == isInLoop)
              allocations.push_back(each);
        allocations.truncate(std::min(allocations.size(), kMaxAllocations));
        size_t slots = plans.slots.size(), spares = plans.spares.size();
        uint64_t taken = planSlots(allocations, loops, isRecursive, room,
                                   finder, context, plans.slots);
        for (const Allocation &allocation : allocations) {
          const StackSlot *slot = std::find_if(
              plans.slots.begin() + slots, plans.slots.end(),
              [&](const StackSlot &each) {
                return each.allocation.isReturned &&
                       each.allocation.getCall() == allocation.getCall();
              });
          bool hasSlot = slot != plans.slots.end();
          if (!hasSlot || slot->testsSize)
            if (auto spare =
                    planReuse(allocation, hasSlot, loops, finder, context))
              plans.spares.push_back(std::move(*spare));
        }
        if (taken || plans.spares.size() > spares)
          finder.exclude(function);
        return taken;
      });
  return plans;
}

/// Removes the copies of arguments and then those of stack slots, each in
/// callees first. Returns whether the module may have changed.
static bool removeCopies(const ObjectContext &context, MemoryAnalysis &memory) {
  SmallVector<LLVM::LLVMFuncOp> functions;
  context.pointsTo.getSymbols().getCallGraph().forEachComponent(
      [&](ArrayRef<Operation *> members, bool) {
        for (Operation *member : members)
          if (auto function = dyn_cast<LLVM::LLVMFuncOp>(member);
              function && mayOptimize(function) && !getEntry(function) &&
              !context.modRef.mayResume(function))
            functions.push_back(function);
      });
  SmallVector<Operation *> erased;
  bool hasChanged = false;
  for (LLVM::LLVMFuncOp function : functions)
    hasChanged |= passOriginals(function, context, erased);
  for (LLVM::LLVMFuncOp function : functions) {
    SmallVector<Operation *> slots;
    for (auto slot : function.front().getOps<LLVM::AllocaOp>())
      if (!slot.getInalloca())
        slots.push_back(slot);
    removeTemporaries(slots, context, memory, erased);
  }
  for (Operation *op : erased)
    op->destroy();
  return hasChanged || !erased.empty();
}

namespace {

template <typename PassBase>
struct ObjectPass : HostOrDevicePass<PassBase> {
  using Base = ObjectPass;
  using HostOrDevicePass<PassBase>::HostOrDevicePass;

  /// `explain` asks for the remarks of the points-to analysis.
  const ModRefAnalysis &getModRef(bool explain) {
    auto options = this->template getLinkOptions<PointsToOptions>();
    options.explain = explain;
    return this->template getModuleAnalysis<MemoryAnalysis>().getModRef(
        options);
  }
};

struct SimplifyFieldsPass
    : ObjectPass<mem::impl::SimplifyFieldsPassBase<SimplifyFieldsPass>> {
  using Base::Base;
  void runOnModule(ModuleOp module) override {
    const ModRefAnalysis &modRef = getModRef(/*explain=*/true);
    PhaseTimer timer(&getContext(), kObjectReporter.category);
    auto &memory = getModuleAnalysis<MemoryAnalysis>();
    ObjectContext context(module, modRef, getModuleAnalysis<AliasQueries>());
    llvm::SetVector<Operation *> folded = foldConstantFields(context, memory);
    SmallVector<Operation *> dead = findUnreadFields(context, folded);
    for (Operation *op : dead)
      if (!op->use_empty()) {
        OpBuilder builder(op);
        op->getResult(0).replaceAllUsesWith(
            buildPoison(builder, op->getLoc(), op->getResult(0).getType()));
      }
    llvm::append_range(dead, folded);
    if (dead.empty())
      return preserveAnalyses();
    memory.notifyErased(dead);
    for (Operation *op : dead)
      op->erase();
    markAnalysesPreserved<MemoryAnalysis, AliasQueries>();
  }
};

struct MarkSafeLoadsPass
    : ObjectPass<mem::impl::MarkSafeLoadsPassBase<MarkSafeLoadsPass>> {
  using Base::Base;
  void runOnModule(ModuleOp module) override {
    if (!definesLLVMFunction(module))
      return preserveAnalyses();
    const ModRefAnalysis &modRef = getModRef(/*explain=*/true);
    PhaseTimer timer(&getContext(), kObjectReporter.category);
    ObjectContext context(module, modRef, getModuleAnalysis<AliasQueries>());
    for (Operation *op : context.accesses)
      if (auto load = dyn_cast<LLVM::LoadOp>(op))
        markIfOrdinary(load, context);
    markAnalysesPreserved<MemoryAnalysis, AliasQueries>();
  }
};

struct SimplifyCallsPass
    : ObjectPass<mem::impl::SimplifyCallsPassBase<SimplifyCallsPass>> {
  using Base::Base;
  void runOnModule(ModuleOp module) override {
    if (!definesLLVMFunction(module) || getVisit().isDevice)
      return preserveAnalyses();
    const ModRefAnalysis &modRef = getModRef(/*explain=*/false);
    PhaseTimer timer(&getContext(), kObjectReporter.category);
    ObjectContext context(module, modRef, getModuleAnalysis<AliasQueries>());
    HeapPlans heap = planHeapObjects(context);
    SmallVector<DirectCall> calls = planDirectCalls(context);
    // Neither plan minds that an object is lent to other callees.
    bool hasChanged =
        removeCopies(context, getModuleAnalysis<MemoryAnalysis>());
    if (!hasChanged && heap.slots.empty() && heap.spares.empty() &&
        calls.empty())
      return preserveAnalyses();
    SymbolTable symbols(module);
    CallCopies copies(symbols);
    SmallVector<Operation *> erased;
    bool isWholeProgram = context.pointsTo.isWholeProgram();
    for (const StackSlot &slot : heap.slots)
      moveToStack(slot, isWholeProgram, copies, symbols, erased);
    for (const SpareBlock &spare : heap.spares)
      keepSpareBlock(spare, isWholeProgram, copies, symbols);
    llvm::for_each(calls, makeDirect);
    for (Operation *op : erased)
      op->destroy();
  }
};

struct SimplifyBuffersPass
    : ObjectPass<mem::impl::SimplifyBuffersPassBase<SimplifyBuffersPass>> {
  using Base::Base;

  void runOnModule(ModuleOp module) override {
    DenseMap<Operation *, SmallVector<Operation *>> allocations;
    if (getContext().getLoadedDialect("memref") && !getVisit().isDevice)
      for (auto function : module.getOps<FunctionOpInterface>())
        if (mayOptimize(function) && !getEntry(function))
          if (SmallVector<Operation *> own = findBufferAllocations(function);
              !own.empty())
            allocations[function] = std::move(own);
    if (allocations.empty())
      return preserveAnalyses();

    const ModRefAnalysis &modRef = getModRef(/*explain=*/false);
    PhaseTimer timer(&getContext(), kBufferReporter.category);
    ObjectContext context(module, modRef, getModuleAnalysis<AliasQueries>());
    auto &memory = getModuleAnalysis<MemoryAnalysis>();
    SmallVector<Operation *> erased, slots;
    planBottomUp(context, [&](FunctionOpInterface function, bool isRecursive,
                              uint64_t room) {
      SmallVector<Operation *> own = allocations.lookup(function);
      removeTemporaries(own, context, memory, erased);
      llvm::for_each(own, hoistAllocation);
      return planBufferSlots(own, isRecursive, room, slots);
    });
    for (Operation *op : erased)
      op->destroy();
    for (Operation *allocation : slots)
      moveBufferToStack(allocation,
                        context.pointsTo.getSymbols().getCallGraph());
  }
};

} // namespace
