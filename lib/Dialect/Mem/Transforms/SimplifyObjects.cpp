//===- SimplifyObjects.cpp - Rewrites that look at a whole object ---------===//

#include "Objects.h"

#include "Speculation.h"
#include "Steps.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;
namespace objects = memopt::mem::detail;

bool ObjectContext::isTracked(ObjectId id) const {
  const Object &object = pointsTo.getObjects()[id];
  return !object.escaped && !object.exposed &&
         (object.kind == ObjectKind::Heap || object.kind == ObjectKind::Stack ||
          object.kind == ObjectKind::Global);
}

StringRef objects::getCalleeName(Operation *op) {
  auto callee =
      isCall(op) ? op->getAttrOfType<FlatSymbolRefAttr>("callee") : nullptr;
  return callee ? callee.getValue() : "";
}

std::optional<uint64_t> objects::getAllocatedSize(Operation *site,
                                                  const Layout &layout) {
  Type type;
  if (auto global = dyn_cast<LLVM::GlobalOp>(site))
    type = global.getType();
  else if (auto slot = dyn_cast<LLVM::AllocaOp>(site))
    type = slot.getElemType();
  else if (!isa<LLVM::CallOp>(site) ||
           !llvm::is_contained({"malloc", "calloc", "_Znwm"},
                               getCalleeName(site)))
    return std::nullopt;
  if (type && !layout.get(type))
    return std::nullopt;
  uint64_t size = type ? layout.get(type)->stride : 1;
  for (Value factor : site->getOperands()) {
    std::optional<APInt> constant = getConstantInt(factor);
    if (!constant)
      return std::nullopt;
    size = llvm::SaturatingMultiply(size, constant->getLimitedValue());
  }
  return size;
}

static bool isPlainAccess(Operation *op) {
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<LLVM::LoadOp, LLVM::StoreOp>([](auto access) {
        return !access.getVolatile_() &&
               access.getOrdering() == LLVM::AtomicOrdering::not_atomic;
      })
      .Case<LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemsetOp>(
          [](auto fill) { return !fill.getIsVolatile(); })
      .Default(false);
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
               getAllocatedSize(site, layout).value_or(0);
  });
  load->setDiscardableAttr(kOrdinaryAttr,
                           BoolAttr::get(load.getContext(), isInBounds));
}

void objects::startSimplifyingObjects(ModuleOp module,
                                      const ModRefAnalysis &modRef) {
  PhaseTimer timer(module.getContext(), kObjectReporter.pass);
  AliasQueries queries(module);
  ObjectContext context{modRef, modRef.getPointsTo(), queries, {}, {}};
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (mayOptimize(function) && !getEntry(function))
      function.walk([&](Operation *op) {
        if (isCall(op))
          context.calls.push_back(op);
        else if (isPlainAccess(op))
          context.accesses.insert(op);
      });
  planHeapToStack(context, module);
  planDirectCalls(context);
  for (Operation *op : context.accesses)
    if (auto load = dyn_cast<LLVM::LoadOp>(op))
      markIfOrdinary(load, context);

  llvm::SetVector<Operation *> folded = foldConstantFields(context);
  SmallVector<Operation *> dead = findUnreadFields(context, folded);
  // A new op must not take the place in memory of one that the analysis knows.
  for (Operation *op : dead)
    if (!op->use_empty()) {
      OpBuilder builder(op);
      op->replaceAllUsesWith(LLVM::PoisonOp::create(
          builder, op->getLoc(), op->getResult(0).getType()));
    }
  for (Operation *op : llvm::concat<Operation *const>(dead, folded))
    op->erase();
}

void objects::finishSimplifyingObjects(ModuleOp module) {
  PhaseTimer timer(module.getContext(), kObjectReporter.pass);
  SymbolTableCollection symbolTables;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    SmallVector<LLVM::CallOp> allocations;
    SmallVector<Operation *> indirect;
    function.walk([&](Operation *op) {
      if (op->getRawDictionaryAttrs().empty())
        return;
      if (isa<LLVM::LoadOp>(op))
        op->removeDiscardableAttr(kOrdinaryAttr);
      else if (isa<LLVM::CallOp>(op) && op->getDiscardableAttr(kToStackAttr))
        allocations.push_back(cast<LLVM::CallOp>(op));
      else if (isa<LLVM::CallOp, LLVM::InvokeOp>(op) &&
               op->getDiscardableAttr(kCalleesAttr))
        indirect.push_back(op);
    });
    if (!allocations.empty())
      moveToStack(allocations, symbolTables.getSymbolTable(module));
    llvm::for_each(indirect, makeDirect);
  }
}
