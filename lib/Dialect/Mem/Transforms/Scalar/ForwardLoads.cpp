//===- ForwardLoads.cpp - Replace loads with values that are known --------===//
//
// Store-to-load forwarding and redundant load elimination, as in LLVM's GVN:
//
//     ^a: store %x, %p; br ^join         ^a: store %x, %p; br ^join(%x)
//     ^b: store %y, %p; br ^join         ^b: store %y, %p; br ^join(%y)
//     ^join: %v = load %p                ^join(%v):
//
// The pass goes through the function in reverse post-order. It merges each op
// that an address is computed from with an equal one that dominates it, so that
// equal addresses are made of the same values. It asks `AvailableValues` about
// each load, and builds the value that this describes. Other equal ops stay:
// LLVM leaves or makes such copies where that keeps a live range short.
//
// Each replacement is right on its own, so their order does not matter.
// Replaced loads stay until the end of a round, as shortcuts for later
// searches.
//
//===----------------------------------------------------------------------===//

#include "AvailableValues.h"
#include "memopt/Analysis/Library/LibraryModels.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/Accesses.h"
#include "memopt/Dialect/Mem/Utils/ConstantLoads.h"
#include "memopt/Dialect/Mem/Utils/OpNames.h"
#include "memopt/Transforms/BlockArguments.h"
#include "memopt/Transforms/SSABuilder.h"
#include "memopt/Utils/ImportedAttrs.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;
using memopt::detail::kValueFactsAttr;

/// A later round finds what merging the ends of loops has made equal.
static constexpr unsigned kRounds = 3;
/// An op is compared with at most this many equal ones.
static constexpr unsigned kCandidates = 8;
static constexpr Reporter kForwardLoads{"mem-forward-loads"};

namespace {

class Forwarder {
public:
  Forwarder(Region &body, const AliasQueries &queries)
      : queries(queries), graph(body), available(graph, queries) {}

  /// Returns whether another round may find more.
  bool run();

private:
  std::optional<Availability> findValue(LoadOp load, FlowNode *node,
                                        const Access &access);
  void visitLoad(LoadOp load, FlowNode *node);
  void findWorthMerging();
  void mergeWithEqual(Operation *op, FlowNode *node);
  void replace(Operation *op, ValueRange values);
  Value getLatest(Value value) const;
  void keepCommonFacts(Operation *source, LoadOp load);
  Value build(const Source &source, LoadOp load);
  void fillGap(Availability &availability, LoadOp load);
  Value build(const Availability &availability, LoadOp load);

  const AliasQueries &queries;
  EditableFlowGraph graph;
  AvailableValues available;
  DenseSet<Operation *> worthMerging;
  DenseMap<size_t, SmallVector<std::pair<Operation *, FlowNode *>, 1>> byHash;
  struct Earlier {
    LoadOp load;
    FlowNode *node;
    Address address;
  };
  /// The last load of each address and states, by their hash.
  DenseMap<size_t, Earlier> earlierLoads;
  DenseMap<Value, Value> replacements;
  SmallVector<Operation *> replaced;
  /// For each replaced load, the loads that its value now comes from.
  DenseMap<Operation *, SmallVector<Operation *, 1>> standIns;
};

} // namespace

void Forwarder::replace(Operation *op, ValueRange values) {
  for (auto [from, to] : llvm::zip_equal(op->getResults(), values))
    replacements[from] = to;
  op->replaceAllUsesWith(values);
  replaced.push_back(op);
}

Value Forwarder::getLatest(Value value) const {
  while (Value next = replacements.lookup(value))
    value = next;
  return graph.getCurrent(value);
}

/// The `type` that the bytes of `value` at `offset` make up.
static Value convert(OpBuilder &builder, Location loc, Value value, Type type,
                     uint64_t offset) {
  if (value.getType() == type)
    return value;
  auto bitcast = [&](Value from, Type to) {
    return builder.createOrFold<LLVM::BitcastOp>(loc, to, from);
  };
  unsigned whole = value.getType().getIntOrFloatBitWidth();
  unsigned part = type.getIntOrFloatBitWidth();
  if (whole == part)
    return bitcast(value, type);
  Type integer = builder.getIntegerType(whole);
  value = bitcast(value, integer);
  if (offset)
    value = LLVM::LShrOp::create(
        builder, loc, value,
        LLVM::ConstantOp::create(builder, loc, integer, offset * 8));
  return bitcast(
      LLVM::TruncOp::create(builder, loc, builder.getIntegerType(part), value),
      type);
}

/// A broken promise makes a load's value poison. So the loads that now stand
/// for `load` may promise no more than it did.
void Forwarder::keepCommonFacts(Operation *source, LoadOp load) {
  Attribute facts = load->getDiscardableAttr(kValueFactsAttr);
  for (SmallVector<Operation *> worklist{source}; !worklist.empty();) {
    Operation *op = worklist.pop_back_val();
    // The loads that stand for `op` promise no more than it does.
    Attribute own = op->getDiscardableAttr(kValueFactsAttr);
    if (!own || own == facts)
      continue;
    op->removeDiscardableAttr(kValueFactsAttr);
    worklist.append(standIns.lookup(op));
  }
  standIns[load].push_back(source);
}

Value Forwarder::build(const Source &source, LoadOp load) {
  OpBuilder builder(load.getContext());
  builder.setInsertionPointAfter(source.op);
  Location loc = source.op->getLoc();
  Type type = load.getType();
  if (isa<LoadOp>(source.op)) {
    keepCommonFacts(source.op, load);
    return convert(builder, loc, getLatest(source.op->getResult(0)), type, 0);
  }
  if (auto store = dyn_cast<StoreOp>(source.op))
    return convert(builder, loc, store.getValue(), type, source.offset);
  if (auto fill = dyn_cast<WrapOp>(source.op))
    return fill.getModel().value->get();
  if (isa<MemcpyOp, MemmoveOp>(source.op))
    return buildInitialValue(builder, loc, type,
                             getCopiedPart(source.op, source.offset,
                                           *queries.getRead(load)->size,
                                           queries),
                             queries);

  APInt byte(8, 0);
  auto allocation = dyn_cast<AllocOp>(source.op);
  if (auto fill = dyn_cast<MemsetOp>(source.op))
    byte = *getConstantInt(fill.getVal());
  else if (!allocation || !memopt::detail::allocatesZeros(allocation))
    return LLVM::UndefOp::create(builder, loc, type);
  unsigned width = type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 8;
  return buildFromBits(builder, loc, type, APInt::getSplat(width, byte));
}

void Forwarder::fillGap(Availability &availability, LoadOp load) {
  auto &[index, position, query] = *availability.gap;
  FlowNode *merge = availability.merges[index].node;
  FlowNode *node = graph.getNodeBefore(merge->incoming[position]);
  Address &address = query.access.address;
  address = queries.substitute(address, [&](Value v) { return getLatest(v); });
  OpBuilder builder(node->end);
  ElementOp element = getElement(load);
  Value pointer =
      element ? builder.clone(*element)->getResult(0)
              : buildAddress(builder, load.getLoc(), load.getAddr().getType(),
                             address, queries);
  auto copy = cast<LoadOp>(builder.clone(*load));
  copy.getAddrMutable().set(pointer);
  // That was shown of the address after the merge.
  copy->removeDiscardableAttr(kOrdinaryAttr);
  copy.getTokensMutable().assign(query.tokens);
  dropLocalFacts(copy, available.areScopesFixed());
  available.note(copy, node, address);
  availability.merges[index].incoming[position] = {copy};
}

Value Forwarder::build(const Availability &availability, LoadOp load) {
  if (availability.source.op)
    return build(availability.source, load);

  SSABuilder ssa(graph);
  SSABuilder::Variable variable =
      ssa.addVariable(load.getType(), load.getLoc());
  auto phis = llvm::map_to_vector(availability.merges,
                                  [&](const Availability::Merge &merge) {
                                    return ssa.addPhi(variable, merge.node);
                                  });
  DenseMap<std::pair<Operation *, uint64_t>, SSABuilder::Id> built;
  for (auto [phi, merge] : llvm::zip_equal(phis, availability.merges))
    for (Source source : merge.incoming) {
      auto [entry, isNew] = built.try_emplace({source.op, source.offset});
      if (isNew)
        entry->second =
            source.op ? ssa.addValue(build(source, load)) : phis[source.offset];
      ssa.addIncoming(phi, entry->second);
    }
  ssa.build();
  return ssa.getValue(phis[0]);
}

static std::string describeSource(const Availability &availability) {
  if (availability.gap)
    return "load moved to the one path on which its value was not known";
  if (!availability.source.op)
    return "load removed: its value is known on every path";
  return "load removed: its value is known from " +
         describeOp(availability.source.op);
}

/// A load above that has the same address and states spares a search, which
/// would go round every loop in between.
std::optional<Availability> Forwarder::findValue(LoadOp load, FlowNode *node,
                                                 const Access &access) {
  size_t hash = llvm::hash_combine(
      hash_value(access.address), load.getType(),
      llvm::hash_combine_range(llvm::to_vector_of<Value>(load.getTokens())));
  Earlier &earlier = earlierLoads[hash >> 1];
  if (earlier.load && earlier.node != node &&
      graph.dominates(earlier.node, node) &&
      earlier.load->getParentRegion()->isAncestor(load->getParentRegion()) &&
      earlier.address == access.address &&
      earlier.load.getType() == load.getType() &&
      llvm::equal(earlier.load.getTokens(), load.getTokens()) &&
      available.hasRoomAcrossCalls(node, load.getType()))
    return Availability{{earlier.load}};
  earlier = {load, node, access.address};
  return available.find(load, node, access);
}

void Forwarder::visitLoad(LoadOp load, FlowNode *node) {
  Access access = *queries.getRead(load);
  Value value = foldConstantLoad(load, access, queries);
  if (value && !kForwardLoads.mayRewrite(load)) {
    value = nullptr;
  } else if (value) {
    kForwardLoads.passed(load, "Constant", [] {
      return "load removed: it reads a global that never changes";
    });
  } else if (std::optional<Availability> availability =
                 findValue(load, node, access);
             availability && kForwardLoads.mayRewrite(load)) {
    kForwardLoads.passed(load,
                         availability->gap ? "PartlyRedundant" : "Forwarded",
                         [&] { return describeSource(*availability); });
    if (availability->gap)
      fillGap(*availability, load);
    value = build(*availability, load);
  }
  available.note(load, node, access.address);
  if (value)
    replace(load, value);
}

/// Finds the calls, and the ops that their operands and addresses are computed
/// from.
void Forwarder::findWorthMerging() {
  SmallVector<Value> worklist;
  for (FlowNode *node : graph.getNodes())
    for (Operation &op : node->getOps()) {
      if (isa<CallOp>(op) && op.getNumResults() &&
          !isToken(op.getResults().back()))
        worklist.push_back(op.getResult(0));
      for (auto access : {queries.getRead(&op), queries.getWrite(&op)})
        if (access) {
          worklist.append(access->address.getValues());
          if (access->view)
            worklist.push_back(access->view);
        }
    }
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    Operation *op = value.getDefiningOp();
    if (op && !isToken(value) && isMemoryEffectFree(op) && !isa<LoadOp>(op) &&
        worthMerging.insert(op).second)
      llvm::append_range(worklist, op->getOperands());
  }
}

void Forwarder::mergeWithEqual(Operation *op, FlowNode *node) {
  // Lowered memrefs keep their pointers in structs.
  SmallVector<OpFoldResult> folded;
  if (isa<LLVM::ExtractValueOp>(op) && succeeded(op->fold(folded)) &&
      !folded.empty() && isa<Value>(folded[0]))
    return replace(op, cast<Value>(folded[0]));

  if (!worthMerging.contains(op) && !op->hasTrait<OpTrait::ConstantLike>())
    return;

  using Equivalence = OperationEquivalence;
  size_t hash = Equivalence::computeHash(op, Equivalence::directHashValue,
                                         Equivalence::ignoreHashValue,
                                         Equivalence::IgnoreLocations);
  // The shift avoids the keys that DenseMap reserves.
  auto &candidates = byHash[hash >> 1];
  for (auto [equal, place] : llvm::reverse(candidates)) {
    if (!graph.dominates(place, node) ||
        !equal->getParentRegion()->isAncestor(op->getParentRegion()) ||
        !Equivalence::isEquivalentTo(equal, op, Equivalence::IgnoreLocations))
      continue;
    if (isa<CallOp>(op) && !kForwardLoads.mayRewrite(op))
      return;
    if (isa<CallOp>(op))
      kForwardLoads.passed(op, "CallMerged", [&] {
        return "call removed: its value is known from " + describeOp(equal);
      });
    return replace(op, equal->getResults());
  }
  // The first ones are the likeliest to dominate.
  if (candidates.size() == kCandidates)
    candidates.pop_back();
  candidates.emplace_back(op, node);
}

bool Forwarder::run() {
  findWorthMerging();
  for (FlowNode *node : SmallVector<FlowNode *>(graph.getNodes()))
    for (Operation *op = &*node->getOps().begin(); op != node->end;
         op = op->getNextNode()) {
      if (auto load = dyn_cast<LoadOp>(op))
        visitLoad(load, node);
      else if (op->getNumResults() && !op->getNumRegions() &&
               !isToken(op->getResults().back()) && isMemoryEffectFree(op))
        mergeWithEqual(op, node);
    }
  // The later uses of a constant have been seen with its replacement.
  bool mayHaveMadeRoom = llvm::any_of(replaced, [](Operation *op) {
    return isLLVMOp(op) || !op->hasTrait<OpTrait::ConstantLike>();
  });
  for (Operation *op : replaced)
    op->erase();
  return mayHaveMadeRoom;
}

void mem::forwardLoads(FunctionOpInterface function,
                       const AliasQueries &queries) {
  for (unsigned round = 0; round < kRounds; ++round) {
    bool changed = false;
    for (Region *body : getEncodedBodies(function))
      changed |= Forwarder(*body, queries).run();
    if (!removeRedundantArguments(function, [](Value) { return true; }) &&
        !changed)
      break;
  }
}

static void explainLoadsOf(Region &body, const AliasQueries &queries) {
  FlowGraph graph(body);
  AvailableValues available(graph, queries);
  for (FlowNode *node : graph.getNodes())
    for (Operation &op : node->getOps())
      if (auto load = dyn_cast<LoadOp>(op))
        kForwardLoads.missed(load, "LoadStays", [&]() -> std::string {
          std::optional<Operation *> obstacle =
              available.findObstacle(load, node);
          if (!obstacle)
            return "load stays: the budget for its search is spent";
          if (*obstacle)
            return "load stays: " + describeOp(*obstacle) + " may write there";
          return "load stays: on some path no earlier access has its address";
        });
}

void mem::explainLoads(FunctionOpInterface function,
                       const AliasQueries &queries) {
  if (wantsRemarks(function.getContext()))
    for (Region *body : getEncodedBodies(function))
      explainLoadsOf(*body, queries);
}
