//===- StaleTokens.cpp - Make op order agree with the tokens --------------===//
//
// A token is stale once a writer has consumed it. A stock pass, which sees only
// SSA values, may move a load below that writer:
//
//     %s1 = mem.store %v, %p writes(%s0)
//     %x = mem.load %p reads(%s0)      // must see the value from before
//
// Idea: go forward through the function with each partition's current token. A
// writer replaces it; a merge keeps it only if every edge brings the same one,
// or the block takes it as an argument. An op that uses another token would see
// another state once the tokens are gone.
//
// A stale load is moved up to the first place where its operands exist. Its
// tokens are current there, or nowhere. It then runs on more paths, so it must
// be unable to trap, or have been certain to run anyway.
//
// Complexity: linear, times the number of times that the current tokens at a
// loop's header change. That is at most once for each partition.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Mem/Utils/TokenOrder.h"

#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Utils/ImportedAttrs.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace memopt;

namespace {

/// The current token of each partition, by its position. Null where paths
/// disagree.
using Current = SmallVector<Value>;

class StaleTokenFinder {
public:
  explicit StaleTokenFinder(FunctionOpInterface function);

  /// The stale uses that matter, in program order.
  SmallVector<OpOperand *> takeStaleUses();

private:
  /// The I/O token is at position 0.
  static unsigned getPosition(Value token) {
    return (mem::getTokenIndex(token) + 1) % (mem::kIOIndex + 1);
  }
  void define(Value token, Current &state);
  void check(OpOperand &use, const Current &state);
  static bool meet(std::optional<Current> &into, const Current &state);
  void defineAll(ValueRange values, Current &state);

  // These return false if control never gets past `op`.
  bool visitOp(Operation &op, Current &state);
  bool visitRegionOp(Operation &op, Current &state);
  void visitRegion(Region &region, const Current &entry,
                   function_ref<void(Operation *, const Current &)> leave);

  /// Where several tokens of one partition name one state, the first of them.
  DenseMap<Value, Value> sameAs;
  llvm::SetVector<OpOperand *> stale;
};

} // namespace

void StaleTokenFinder::define(Value token, Current &state) {
  state.resize(std::max<size_t>(state.size(), getPosition(token) + 1));
  state[getPosition(token)] = token;
}

/// Defines the tokens that a block or an op with regions receives.
void StaleTokenFinder::defineAll(ValueRange values, Current &state) {
  mem::TokenMask seen = 0;
  for (Value token : llvm::make_filter_range(values, mem::isToken)) {
    if (seen & mem::bit(getPosition(token)))
      sameAs[token] = state[getPosition(token)];
    else
      define(token, state);
    seen |= mem::bit(getPosition(token));
  }
}

void StaleTokenFinder::check(OpOperand &use, const Current &state) {
  Value token = sameAs.lookup_or(use.get(), use.get());
  if (getPosition(token) >= state.size() || state[getPosition(token)] != token)
    stale.insert(&use);
}

bool StaleTokenFinder::meet(std::optional<Current> &into,
                            const Current &state) {
  if (!into) {
    into = state;
    return true;
  }
  bool changed = false;
  for (auto [position, token] : llvm::enumerate(*into))
    if (token && (position >= state.size() || state[position] != token)) {
      token = nullptr;
      changed = true;
    }
  return changed;
}

bool StaleTokenFinder::visitRegionOp(Operation &op, Current &state) {
  auto branch = dyn_cast<RegionBranchOpInterface>(op);
  DenseMap<Region *, std::optional<Current>> entries;
  llvm::SetVector<Region *> worklist;
  std::optional<Current> after;
  auto flow = [&](Operation *from, const Current &state) {
    if (isa<LLVM::UnreachableOp>(from))
      return;
    SmallVector<RegionSuccessor> successors;
    auto terminator = dyn_cast<RegionBranchTerminatorOpInterface>(from);
    if (branch && (from == &op || terminator)) {
      branch.getSuccessorRegions(from == &op ? RegionBranchPoint::parent()
                                             : RegionBranchPoint(terminator),
                                 successors);
    } else {
      // Unknown control flow may go anywhere.
      successors.emplace_back(&op, op.getResults());
      for (Region &region : op.getRegions())
        successors.emplace_back(&region);
    }
    for (RegionSuccessor successor : successors) {
      Region *region = successor.getSuccessor();
      if (meet(region ? entries[region] : after, state) && region)
        worklist.insert(region);
    }
  };
  flow(&op, state);
  while (!worklist.empty()) {
    Region *region = worklist.pop_back_val();
    visitRegion(*region, Current(*entries[region]), flow);
  }
  if (after)
    state = std::move(*after);
  if (branch)
    defineAll(op.getResults(), state);
  return after.has_value();
}

bool StaleTokenFinder::visitOp(Operation &op, Current &state) {
  for (OpOperand &use : op.getOpOperands())
    if (mem::isToken(use.get()))
      check(use, state);
  if (mem::hasOpenRegions(&op))
    return visitRegionOp(op, state);
  for (Value token : llvm::make_filter_range(op.getResults(), mem::isToken)) {
    // A token from anywhere else, such as poison, is never current.
    if (isa<mem::TokenOpInterface, mem::EntryOp>(op))
      define(token, state);
    else if (isa<SelectLikeOpInterface>(op) &&
             getPosition(token) < state.size())
      sameAs[token] = state[getPosition(token)];
  }
  return true;
}

void StaleTokenFinder::visitRegion(
    Region &region, const Current &entry,
    function_ref<void(Operation *, const Current &)> leave) {
  if (region.empty())
    return;
  DenseMap<Block *, std::optional<Current>> entries;
  entries[&region.front()] = entry;
  DenseSet<Block *> dirty{&region.front()};
  llvm::ReversePostOrderTraversal<Block *> order(&region.front());
  while (!dirty.empty())
    for (Block *block : order) {
      if (!dirty.erase(block) || block->empty())
        continue;
      Current state = *entries[block];
      defineAll(block->getArguments(), state);
      if (!llvm::all_of(*block,
                        [&](Operation &op) { return visitOp(op, state); }))
        continue;
      if (!block->getNumSuccessors())
        leave(&block->back(), state);
      for (Block *successor : block->getSuccessors()) {
        Current passed = state;
        // These are replaced on arrival, so they need not agree.
        for (Value token : successor->getArguments())
          if (mem::isToken(token))
            define(token, passed);
        if (meet(entries[successor], passed))
          dirty.insert(successor);
      }
    }
}

StaleTokenFinder::StaleTokenFinder(FunctionOpInterface function) {
  for (Region *body : mem::getEncodedBodies(function))
    visitRegion(*body, {}, [](Operation *, const Current &) {});
}

/// Whether the token of `first` reaches an op that does more than pass it on.
static bool reachesRealUse(OpOperand *first) {
  llvm::SetVector<OpOperand *> uses;
  uses.insert(first);
  for (size_t i = 0; i < uses.size(); ++i) {
    Value passed = getReceivingArgument(*uses[i]);
    if (isa<SelectLikeOpInterface>(uses[i]->getOwner()))
      passed = uses[i]->getOwner()->getResult(0);
    if (!passed)
      return true;
    uses.insert_range(llvm::make_pointer_range(passed.getUses()));
  }
  return false;
}

SmallVector<OpOperand *> StaleTokenFinder::takeStaleUses() {
  return llvm::filter_to_vector(stale, reachesRealUse);
}

static LogicalResult reportStaleUse(OpOperand &use) {
  Value token = use.get();
  InFlightDiagnostic diag =
      use.getOwner()->emitOpError("uses a stale token of type ")
      << token.getType();
  if (isa<mem::LoadOp>(use.getOwner()))
    diag << ", and cannot be moved back safely";
  for (OpOperand &other : token.getUses()) {
    auto writer = dyn_cast<mem::TokenOpInterface>(other.getOwner());
    if (&other != &use && writer && writer.getTokenAfter(other)) {
      diag.attachNote(writer.getLoc()) << "consumed by this op; use its result";
      return diag;
    }
  }
  diag.attachNote(token.getLoc())
      << "the token comes from here, and is not the "
         "current state on every path";
  return diag;
}

/// Moves `load`, and the arithmetic for its address, as far up as they can go,
/// unless it could trap there.
static void moveBack(mem::LoadOp load, const AliasQueries &queries,
                     DominanceInfo &dominance) {
  // Collect the values that stay, and the ops that move, operands first.
  SmallVector<Value> anchors(load.getTokens());
  llvm::SetVector<Operation *> moved;
  unsigned budget = 16;
  auto collect = [&](auto &self, Value value) -> void {
    Operation *op = value.getDefiningOp();
    if (!isa_and_present<LLVM::GEPOp, LLVM::AddressOfOp, LLVM::ConstantOp,
                         mem::ElementOp>(op) ||
        !budget)
      return anchors.push_back(value);
    --budget;
    for (Value operand : op->getOperands())
      self(self, operand);
    moved.insert(op);
  };
  collect(collect, load.getAddr());
  moved.insert(load);

  // They all dominate the load, so one of them comes last.
  auto getPlace = [](Value value) {
    Operation *op = value.getDefiningOp();
    return op ? op->getNextNode() : &value.getParentBlock()->front();
  };
  Operation *place = nullptr;
  for (Value anchor : anchors) {
    Operation *next = getPlace(anchor);
    if (!next)
      return;
    if (!place || !dominance.properlyDominates(anchor, place))
      place = next;
  }
  while (isa<LLVM::LandingpadOp, LLVM::BlockTagOp>(place) ||
         (place != load && moved.contains(place)))
    place = place->getNextNode();
  if (isa<mem::InvokeBrOp>(place) || place == load)
    return;

  bool runsAnyway =
      place->getBlock() == load->getBlock() &&
      std::all_of(place->getIterator(), load->getIterator(), [](Operation &op) {
        return !op.getNumRegions() && isMemoryEffectFree(&op);
      });
  // A sanitizer reports loads that are harmless, but that the program lacked.
  if (!runsAnyway &&
      (!mem::mayOptimize(load->getParentOfType<FunctionOpInterface>()) ||
       !queries.isAlwaysValid(*queries.getRead(load),
                              load.getAlignment().value_or(1))))
    return;
  for (Operation *op : moved)
    if (!dominance.properlyDominates(op, place))
      op->moveBefore(place);
  // What the load's attributes promise holds only where it stood before.
  if (!runsAnyway) {
    load.removeDereferenceableAttr();
    load->removeDiscardableAttr(memopt::detail::kValueFactsAttr);
  }
}

LogicalResult mem::detail::repairStaleTokens(FunctionOpInterface function,
                                             const AliasQueries &queries) {
  SmallVector<OpOperand *> stale = StaleTokenFinder(function).takeStaleUses();
  if (stale.empty())
    return success();
  DominanceInfo dominance;
  DenseSet<Operation *> tried;
  for (OpOperand *use : stale)
    if (auto load = dyn_cast<mem::LoadOp>(use->getOwner());
        load && tried.insert(load).second)
      moveBack(load, queries, dominance);
  stale = StaleTokenFinder(function).takeStaleUses();
  return stale.empty() ? success() : reportStaleUse(*stale.front());
}
