//===- SimplifyObjects.cpp - Rewrites that look at a whole object ---------===//

#include "Objects.h"

#include "LocalBuffer.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/Accesses.h"
#include "memopt/Utils/ModulePass.h"
#include "llvm/ADT/TypeSwitch.h"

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

static bool isPlainAccess(Operation *op) {
  if (isForeign(op)) {
    MemoryModel model = getMemoryModel(op);
    return model.onlyAccesses() &&
           op->getNumResults() == (model.kind == MemoryModel::Kind::Load);
  }
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<LLVM::LoadOp, LLVM::StoreOp>([](auto access) {
        return !access.getVolatile_() &&
               access.getOrdering() == LLVM::AtomicOrdering::not_atomic;
      })
      .Case<LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemsetOp>(
          [](auto fill) { return !fill.getIsVolatile(); })
      .Default(false);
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
    SmallVector<StackSlot> slots = planHeapToStack(context);
    SmallVector<DirectCall> calls = planDirectCalls(context);
    if (slots.empty() && calls.empty())
      return preserveAnalyses();
    moveToStack(slots, module, context.pointsTo.isWholeProgram());
    llvm::for_each(calls, makeDirect);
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
    // The analyses know ops by their addresses, so none is freed or made until
    // they have been asked for the last time.
    SmallVector<Operation *> erased, slots;
    planBottomUp(context, [&](FunctionOpInterface function, bool isRecursive,
                              uint64_t room) {
      SmallVector<Operation *> own = allocations.lookup(function);
      removeTemporaries(own, context, erased);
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
