//===- ReuseStorage.cpp - Clear a collection instead of making one --------===//
//
// A collection that each iteration makes anew is carried round the loop and
// cleared instead, which keeps its allocation:
//
//     scf.for ... { %s = coll.new ... }
//     scf.for ... iter_args(%old) { %s = coll.clear %old ... scf.yield %last }
//
// Any cleared collection equals a new one, so this is correct whichever value
// is carried. It is cheap only if nothing else takes that value over: the
// collection must die within its iteration, and its last version is the one to
// carry. `clear` costs no more than the elements that it removes, so no
// iteration pays for the size of an earlier one.
//
//===----------------------------------------------------------------------===//

#include "LoopUtils.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLREUSESTORAGE
#include "memopt/Dialect/Coll/Transforms/LoopPasses.h.inc"

namespace {
struct Reuse {
  /// The zeros that lead to one last state.
  SmallVector<NewOp, 1> zeros;
  /// The loop's header, which outlives a change of the loop's op.
  Block *header;
  Operation *entry;
  /// The collection's last state is what this operand of a placeholder holds.
  Operation *last;
};
} // namespace

static bool takesCollections(Operation *branch) {
  return isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(branch);
}

static bool consumes(OpOperand &use, const LayoutAnalysis &layouts) {
  return (asUpdate(use.getOwner()) && use.getOperandNumber() == 0) ||
         layouts.getPhiWeb(&use);
}

/// Whether `use` only reads its collection, as a key or in a comparison.
static bool isKeyOrCompared(OpOperand &use) {
  auto op = dyn_cast<PathOpInterface>(use.getOwner());
  return op ? use.getOperandNumber() - 1 < op.getIndices().size()
            : isa<EqualOp, CompareOp>(use.getOwner());
}

/// Returns all states of the collection, or none if it outlives its round.
static SetVector<Value> findStates(NewOp fresh, const Loop &loop,
                                   const LayoutAnalysis &layouts) {
  constexpr size_t kMostStates = 256;
  SetVector<Value> states;
  states.insert(fresh);
  for (size_t next = 0; next < states.size(); ++next) {
    Value state = states[next];
    if (next > kMostStates || !loop.contains(state) ||
        (isa<BlockArgument>(state) &&
         state.getParentBlock() == loop.getHeaderBlock()))
      return {};
    for (OpOperand &use : state.getUses()) {
      if (isKeyOrCompared(use))
        continue;
      const PhiWeb *web = layouts.getPhiWeb(&use);
      if (web && !web->function)
        states.insert_range(web->outputs);
      else if (web || !isa<PathOpInterface>(use.getOwner()) ||
               use.getOperandNumber() != 0)
        return {};
      else if (asUpdate(use.getOwner()))
        states.insert(use.getOwner()->getResult(0));
    }
  }
  return states;
}

/// Returns true if nothing takes `state` over between its definition and the
/// end of its round.
static bool isLast(Value state, const Loop &loop,
                   const LayoutAnalysis &layouts) {
  Block *home = state.getParentBlock();
  SetVector<Block *> after;
  for (OpOperand &use : state.getUses()) {
    if (!consumes(use, layouts))
      continue;
    Block *block = home->getParent()->findAncestorBlockInRegion(
        *use.getOwner()->getBlock());
    if (block == home)
      return false;
    after.insert(block);
  }
  for (size_t next = 0; next < after.size(); ++next) {
    if (isa<scf::YieldOp>(after[next]->back()))
      return false;
    for (Block *successor : after[next]->getSuccessors()) {
      if (successor == loop.getHeaderBlock())
        return false;
      if (successor != home && loop.contains(&successor->back()))
        after.insert(successor);
    }
  }
  return true;
}

/// Returns `state` on the ways to `point` that have it, and an empty collection
/// on the others.
static Value carryTo(Operation *point, Value state, DominanceInfo &dominance,
                     unsigned depth = 0) {
  constexpr unsigned kDeepest = 3;
  if (dominance.properlyDominates(state, point))
    return state;
  OpBuilder builder(point);
  Block *block = point->getBlock();
  if (auto execute = dyn_cast<scf::ExecuteRegionOp>(
          state.getParentRegion()->getParentOp());
      execute && execute->getBlock() == block) {
    for (scf::YieldOp yield :
         llvm::to_vector(execute.getRegion().getOps<scf::YieldOp>()))
      yield.getResultsMutable().append(carryTo(yield, state, dominance));
    SmallVector<Type> types(execute.getResultTypes());
    types.push_back(state.getType());
    builder.setInsertionPoint(execute);
    auto longer =
        scf::ExecuteRegionOp::create(builder, execute.getLoc(), types);
    longer.getRegion().takeBody(execute.getRegion());
    execute->replaceAllUsesWith(longer.getResults().drop_back());
    execute.erase();
    dominance.invalidate();
    return longer.getResults().back();
  }
  // A loop's header dominates a predecessor.
  if (depth == kDeepest || block->isEntryBlock() ||
      !llvm::all_of(block->getUsers(), [&](Operation *branch) {
        return takesCollections(branch) &&
               !dominance.dominates(block, branch->getBlock());
      }))
    return NewOp::create(builder, state.getLoc(), state.getType(),
                         ValueRange());
  for (BlockOperand &edge : block->getUses()) {
    Value source = carryTo(edge.getOwner(), state, dominance, depth + 1);
    cast<BranchOpInterface>(edge.getOwner())
        .getSuccessorOperands(edge.getOperandNumber())
        .append(source);
  }
  return block->addArgument(state.getType(), state.getLoc());
}

/// Makes the loop carry a collection. Returns its value at the start of a
/// round.
static Value carry(const Reuse &reuse, IRRewriter &rewriter) {
  Block *header = reuse.header;
  Operation *entry = reuse.entry ? reuse.entry : header->getParentOp();
  Type type = reuse.last->getOperand(0).getType();
  Location loc = entry->getLoc();
  DominanceInfo dominance;
  rewriter.setInsertionPoint(entry);
  Value empty = NewOp::create(rewriter, loc, type, ValueRange());
  if (reuse.entry) {
    for (BlockOperand &edge : header->getUses()) {
      Value source =
          edge.getOwner() == entry
              ? empty
              : carryTo(edge.getOwner(), reuse.last->getOperand(0), dominance);
      cast<BranchOpInterface>(edge.getOwner())
          .getSuccessorOperands(edge.getOperandNumber())
          .append(source);
    }
    return header->addArgument(type, loc);
  }

  Value last = carryTo(&header->back(), reuse.last->getOperand(0), dominance);
  rewriter.setInsertionPoint(entry);
  Operation *longer = nullptr;
  if (auto loop = dyn_cast<scf::ForOp>(entry)) {
    cast<scf::YieldOp>(header->back()).getResultsMutable().append(last);
    loop.getInitArgsMutable().append(empty);
    OperationState state(loc, loop->getName(), loop->getOperands(),
                         loop.getInitArgs().getTypes(),
                         loop->getAttrDictionary().getValue());
    state.addRegion();
    longer = rewriter.create(state);
    longer->getRegion(0).takeBody(loop.getRegion());
  } else {
    cast<YieldOp>(header->back()).getValuesMutable().append(last);
    SmallVector<Value> inits = getInits(entry);
    inits.push_back(empty);
    longer = rebuildLoop(rewriter, cast<PathOpInterface>(entry),
                         entry->getName(), entry->getOperand(0), inits);
  }
  rewriter.replaceOp(entry, longer->getResults().drop_back());
  return header->addArgument(type, loc);
}

namespace {
struct ReuseStoragePass
    : LayoutPass<impl::CollReuseStorageBase<ReuseStoragePass>> {
  /// Returns the state to carry, or null.
  Value plan(NewOp fresh, const Loop &loop, const LayoutAnalysis &layouts,
             const OpFrequencies &frequencies);

  bool rewrite(LayoutEditor &editor) override {
    const LayoutAnalysis &layouts = editor.getLayouts();
    const OpFrequencies &frequencies = editor.getFrequencies();
    llvm::MapVector<std::pair<Value, Block *>, Reuse> plans;
    for (FunctionOpInterface function : layouts.getFunctions())
      function.walk([&](NewOp fresh) {
        const Loop *loop = frequencies.getLoop(fresh);
        Value last = isSimple(loop) && isCollection(fresh.getType())
                         ? plan(fresh, *loop, layouts, frequencies)
                         : Value();
        if (!last)
          return;
        Reuse reuse = {{},
                       loop->getHeaderBlock(),
                       loop->getRegionOp() ? nullptr : loop->getEntryOp(),
                       nullptr};
        plans.try_emplace({last, reuse.header}, reuse)
            .first->second.zeros.push_back(fresh);
      });

    // Rewriting replaces the ops whose results those states may be.
    IRRewriter rewriter(&getContext());
    for (auto &[key, reuse] : plans) {
      rewriter.setInsertionPoint(key.first.getParentBlock()->getTerminator());
      reuse.last = UnrealizedConversionCastOp::create(
          rewriter, key.first.getLoc(), TypeRange(), key.first);
    }
    for (const Reuse &reuse : plans.values()) {
      Value old = carry(reuse, rewriter);
      reuse.last->erase();
      for (NewOp fresh : reuse.zeros) {
        rewriter.setInsertionPoint(fresh);
        rewriter.replaceOpWithNewOp<ClearOp>(fresh, old, PathRef());
      }
    }
    return !plans.empty();
  }
};
} // namespace

Value ReuseStoragePass::plan(NewOp fresh, const Loop &loop,
                             const LayoutAnalysis &layouts,
                             const OpFrequencies &frequencies) {
  auto decline = [&](const char *why) {
    reportMissed(fresh, why);
    return Value();
  };
  if (!fresh.getSizes().empty())
    return decline("it starts with elements");
  SetVector<Value> states = findStates(fresh, loop, layouts);
  if (states.empty())
    return decline("it outlives its round, or is handed to a function");
  if (loop.getRegionOp()
          ? isa<scf::WhileOp>(loop.getEntryOp()) ||
                loop.getEntryOp()->hasAttr(kCombinerAttrName)
          : !llvm::all_of(loop.getHeaderBlock()->getUsers(), takesCollections))
    return decline("the loop cannot carry it");

  // Each state is defined after those that it comes from.
  Value last;
  auto rank = [&](Value state) {
    return frequencies.getRank(state.getDefiningOp()
                                   ? state.getDefiningOp()
                                   : &state.getParentBlock()->front());
  };
  for (Value state : llvm::drop_begin(states)) {
    Region *region = state.getParentRegion(),
           *body = loop.getHeaderBlock()->getParent();
    bool isNear =
        region == body || (loop.getRegionOp() &&
                           isa<scf::ExecuteRegionOp>(region->getParentOp()) &&
                           region->getParentRegion() == body);
    if (isNear && isLast(state, loop, layouts) &&
        (!last || rank(state) > rank(last)))
      last = state;
  }
  if (!last)
    return decline("it has no last state");
  reportPassed(fresh, "reuses the storage of the round before");
  return last;
}

} // namespace memopt::coll
