//===- FuseFolds.cpp - Join the loops that go over one collection ---------===//
//
// Fuses two folds or updates over one collection into one, so that the elements
// are traversed once. The first loop's body moves down into the second. Each
// iteration of the second may then need only what the same iteration of the
// first has made: the element. Their effects must commute with each other, and
// the first's with the ops that it passes.
//
//===----------------------------------------------------------------------===//

#include "LoopUtils.h"
#include "memopt/Utils/ModulePass.h"
#include "memopt/Utils/Remarks.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLFUSEFOLDS
#include "memopt/Dialect/Coll/Transforms/LoopPasses.h.inc"

/// The most ops between two loops.
constexpr unsigned kFarthest = 64;

namespace {
struct Effects {
  explicit Effects(Operation *whole);

  /// No write may pass an op that may not end.
  bool commuteWith(const Effects &other) const {
    return !(writes && (other.reads || other.writes || other.mayStop)) &&
           !(other.writes && (reads || mayStop));
  }

  bool reads = false, writes = false;
  /// It may unwind, exit or loop for ever.
  bool mayStop = false;
};
} // namespace

Effects::Effects(Operation *whole) {
  whole->walk([&](Operation *op) {
    for (Region &region : op->getRegions())
      if (!region.empty())
        for (auto part = llvm::scc_begin(&region); !part.isAtEnd(); ++part)
          mayStop |= part.hasCycle() || isa<scf::WhileOp>(op);
    if (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
        isa<scf::ExecuteRegionOp, LLVM::DbgValueOp>(op) ||
        isMemoryEffectFree(op) ||
        (isa_and_present<CollDialect>(op->getDialect()) &&
         hasSingleEffect<MemoryEffects::Allocate>(op)))
      return;
    (hasSingleEffect<MemoryEffects::Read>(op) ? reads : writes) = true;
    mayStop |= !isa<MemoryEffectOpInterface>(op) || isa<CallOpInterface>(op);
  });
}

static YieldOp getYield(Operation *loop) {
  return cast<YieldOp>(loop->getRegion(0).front().back());
}

static const char *findObstacle(PathOpInterface first, PathOpInterface second) {
  if (first->hasAttr("reverse") != second->hasAttr("reverse"))
    return "they go in opposite directions";
  if (first->hasAttr(kCombinerAttrName) || second->hasAttr(kCombinerAttrName))
    return "one has a combiner";
  if (getYield(first).getUntil() || getYield(second).getUntil())
    return "one may end early";
  for (OpOperand &use : first->getUses()) {
    if (&use == &second->getOpOperand(0))
      continue;
    Operation *user = first->getBlock()->findAncestorOpInBlock(*use.getOwner());
    if ((user && !second->isBeforeInBlock(user)) ||
        (asUpdate(second) && use.get() == second.getBase()))
      return "the first one's result is needed before the second ends";
  }

  // An update of what the first one still reads would become a copy.
  SetVector<Value> read;
  getUsedValuesDefinedAbove(first->getRegions(), read);
  auto isRead = [&](Value value) {
    return hasStorage(value.getType()) && read.contains(value);
  };
  if (llvm::any_of(getInits(second), isRead) ||
      (asUpdate(second) && isRead(second.getBase())))
    return "the second changes a collection that the first reads";
  Effects effects(first);
  if (!effects.commuteWith(Effects(second)))
    return "their effects must stay in order";
  for (Operation *op = first->getNextNode(); op != second;
       op = op->getNextNode())
    if (!effects.commuteWith(Effects(op)) ||
        (!isa<NewOp>(op) && llvm::any_of(op->getResultTypes(), hasStorage)))
      return "an op between them is in the way";
  // What follows may be defined only because the first loop got to its end.
  return effects.mayStop ? "the first may not get to its end" : nullptr;
}

static void fuse(PathOpInterface first, PathOpInterface second,
                 IRRewriter &rewriter) {
  Block &body = first->getRegion(0).front(),
        &later = second->getRegion(0).front();
  YieldOp firstYield = getYield(first), secondYield = getYield(second);
  size_t firstCount = getInits(first).size(),
         secondCount = getInits(second).size();
  bool firstUpdates = asUpdate(first) != nullptr,
       secondUpdates = asUpdate(second) != nullptr;

  SmallVector<Value> arguments(body.getArguments().drop_back(firstCount));
  if (firstUpdates)
    arguments.back() = firstYield.getValues().front();
  for (BlockArgument accumulator : later.getArguments().take_back(secondCount))
    arguments.push_back(
        body.addArgument(accumulator.getType(), accumulator.getLoc()));
  rewriter.mergeBlocks(&later, &body, arguments);
  SmallVector<Value> values;
  if (firstUpdates || secondUpdates)
    values.push_back(
        (secondUpdates ? secondYield : firstYield).getValues().front());
  llvm::append_range(values, firstYield.getValues().take_back(firstCount));
  llvm::append_range(values, secondYield.getValues().take_back(secondCount));
  secondYield.getValuesMutable().assign(values);
  firstYield.erase();

  SmallVector<Value> inits = getInits(first);
  llvm::append_range(inits, getInits(second));
  rewriter.setInsertionPoint(second);
  Operation *fused =
      rebuildLoop(rewriter, first, (secondUpdates ? second : first)->getName(),
                  first.getBase(), inits);
  auto getResults = [&](bool updates, ValueRange finals) {
    SmallVector<Value> results(fused->getResults().take_front(updates));
    llvm::append_range(results, finals);
    return results;
  };
  rewriter.replaceOp(
      second,
      getResults(secondUpdates, fused->getResults().take_back(secondCount)));
  rewriter.replaceOp(
      first,
      getResults(
          firstUpdates,
          fused->getResults().drop_back(secondCount).take_back(firstCount)));
}

/// Returns the loop before `second` that goes over the same collection.
static PathOpInterface findPartner(PathOpInterface second) {
  Operation *op = second;
  for (unsigned step = 0; step < kFarthest && (op = op->getPrevNode()); ++step)
    if (isa<FoldOp, UpdateOp>(op) &&
        second.getBase() ==
            (asUpdate(op) ? op->getResult(0) : op->getOperand(0)) &&
        isSamePath(cast<PathOpInterface>(op).getPath(), second.getPath()))
      return cast<PathOpInterface>(op);
  return nullptr;
}

namespace {
struct FuseFoldsPass
    : memopt::ModulePass<impl::CollFuseFoldsBase<FuseFoldsPass>> {
  void runOnModule(ModuleOp module) override {
    if (!getReporter().mayRewrite(module))
      return;
    IRRewriter rewriter(&getContext());
    // Only a loop and those before it are replaced.
    module.walk([&](PathOpInterface second) {
      PathOpInterface first =
          isa<FoldOp, UpdateOp>(*second) &&
                  second->getParentOfType<FunctionOpInterface>()
              ? findPartner(second)
              : nullptr;
      if (!first)
        return;
      if (const char *obstacle = findObstacle(first, second))
        return getReporter().missed(second, "Loop",
                                    "unchanged, since " + Twine(obstacle));
      getReporter().passed(second, "Loop", "joined with the loop before");
      fuse(first, second, rewriter);
    });
  }
};
} // namespace

} // namespace memopt::coll
