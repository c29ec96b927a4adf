//===- AvailableValues.cpp - Find what a load would read ------------------===//
//
// Idea: a load names the states that it reads. Follow them backwards, past
// writers that cannot touch its bytes, to an op that stored or loaded the same
// bytes in the same states. At a copy of the bytes, go on with their source. At
// the start of a node, go on in each predecessor, with its inputs replaced by
// what the edge passes, in the tokens and in the address. Anything else (a call
// that writes one of the states, a store that may overlap, an address computed
// in the node) ends the search.
//
// If that happens behind just one edge into the merge before the load, a load
// on that edge fills the gap. It cannot trap, since the first load was sure to
// follow, and no path runs more loads than before.
//
// In a loop that has no free register, a value is not carried from another node
// past a call. It would be spilled, and push other values out.
//
// Invariant: the loaded bytes are the same in every state visited, and the
// address is made of values that are defined at the place visited. So comparing
// it with an op there never mixes two iterations of a loop.
//
// Complexity: a search may take `kShortSearch` steps. One that needs more, up
// to `kLongSearch`, draws on a reserve that is linear in the function's size.
//
//===----------------------------------------------------------------------===//

#include "AvailableValues.h"

#include "memopt/Dialect/Mem/Utils/Accesses.h"
#include "memopt/Dialect/Mem/Utils/ConstantLoads.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

static constexpr unsigned kShortSearch = 24, kLongSearch = 4000;
static constexpr unsigned kLeastReserve = 4000, kReservePerOp = 4;
/// Each address that one node is asked for takes a register there.
static constexpr unsigned kAddressesPerNode = 3;

namespace {
enum class Outcome { Found, Passed, Blocked };
} // namespace

/// Whether the two lists name the same state of each partition that both have.
/// The bytes at one address lie in a partition that is in both.
static bool agree(ValueRange first, ValueRange second) {
  for (Value a : first)
    for (Value b : second)
      if (a.getType() == b.getType() && a != b)
        return false;
  return true;
}

/// Whether a `to` can be made from the bytes of a `from`. Between a
/// pointer and a number it cannot, since only the first carries provenance.
static bool canConvert(Type from, Type to, bool mayTakePart) {
  if (from == to)
    return true;
  if (!from.isIntOrFloat() || !to.isIntOrFloat() || !isPlainScalar(from) ||
      !isPlainScalar(to))
    return false;
  return mayTakePart ||
         from.getIntOrFloatBitWidth() == to.getIntOrFloatBitWidth();
}

class AvailableValues::Search {
public:
  Search(const AvailableValues &known, LoadOp load)
      : known(known), queries(known.queries), load(load),
        budget(std::min<size_t>(kShortSearch + known.reserve, kLongSearch)) {}
  Search(const Search &) = delete;
  ~Search() {
    known.reserve -= std::clamp(steps, kShortSearch, budget) - kShortSearch;
  }

  /// Finds the value on every path.
  bool runFully(FlowNode *node, const Access &access);
  /// After `runFully` has failed, finds it on all but one edge.
  bool runWithGap();
  bool isOverBudget() const { return steps >= budget; }

  Availability result;
  Operation *obstacle = nullptr;
  /// Whether the value will need a register on its way to the load.
  bool keepsValue = true;

private:
  Outcome examineCopy(TokenOpInterface copy, Query &query,
                      const Source &source) const;
  Outcome examine(TokenOpInterface writer, Query &query, Source &source) const;
  Outcome scan(FlowNode *node, Operation *end, Query &query, Source &source);
  bool translate(Query &query, FlowEdge edge) const;
  std::optional<Source> enter(FlowNode *node, const Query &query);
  std::optional<Source> follow(FlowEdge edge, Query query);
  bool expandFrom(size_t first);
  void truncate(size_t size);
  /// Whether a call precedes the load in `node`, which holds it.
  bool followsCall(FlowNode *node) const {
    Operation *call = known.calls.lookup(node).first;
    return call && call->isBeforeInBlock(load);
  }

  const AvailableValues &known;
  const AliasQueries &queries;
  mutable LoadOp load;
  DenseMap<FlowNode *, SmallVector<unsigned, 1>> mergesAt;
  /// A value that must outlive a call is not worth a new load, or a spill.
  bool stopsAtCalls = false;
  unsigned steps = 0;
  const unsigned budget;
};

Outcome AvailableValues::Search::examineCopy(TokenOpInterface copy,
                                             Query &query,
                                             const Source &source) const {
  Access from = getCopiedPart(copy, source.offset, *query.access.size, queries);
  if (isConstantData(load, from, queries))
    return Outcome::Found;
  query = {std::move(from), SmallVector<Value, 2>(copy.getAllTokens()), true};
  return Outcome::Passed;
}

Outcome AvailableValues::Search::examine(TokenOpInterface writer, Query &query,
                                         Source &source) const {
  const Access &sought = query.access;
  auto foundIf = [](bool condition) {
    return condition ? Outcome::Found : Outcome::Blocked;
  };
  std::optional<Access> written = queries.getWrite(writer);
  if (!written) {
    if (leavesAlone(writer, sought, queries))
      return Outcome::Passed;
    if (sought.address.isInBuffer())
      return Outcome::Blocked;
    source = {writer};
    bool starts = isa<LifetimeStartOp>(writer) ||
                  (isa<AllocaOp, AllocOp>(writer) &&
                   writer->getResult(0) == sought.address.base);
    return foundIf(starts && isPlainScalar(load.getType()));
  }

  std::optional<uint64_t> offset = queries.findWithin(*written, sought);
  if (!offset)
    return areDisjoint(*written, sought, queries, known.scopesAreFixed)
               ? Outcome::Passed
               : Outcome::Blocked;
  source = {writer, *offset};
  if (auto store = dyn_cast<StoreOp>(*writer))
    return foundIf(!isFunctionAddress(store.getValue(), queries) &&
                   canConvert(store.getValue().getType(), load.getType(),
                              queries.getLayout().isKnownLittleEndian()));
  if (auto wrap = dyn_cast<WrapOp>(*writer)) {
    MemoryModel model = wrap.getModel();
    return foundIf(model.kind == MemoryModel::Kind::Fill &&
                   model.value->get().getType() == load.getType());
  }
  if (auto fill = dyn_cast<MemsetOp>(*writer)) {
    std::optional<APInt> byte = getConstantInt(fill.getVal());
    return foundIf(byte && canBuildFromBits(load.getType(), *byte));
  }
  return examineCopy(writer, query, source);
}

/// Goes backwards through `node`, from `end` or else from its last op.
Outcome AvailableValues::Search::scan(FlowNode *node, Operation *end,
                                      Query &query, Source &source) {
  auto findEarlier = [&](Operation *end) -> LoadOp {
    auto found = known.loads.find({node, hash_value(query.access.address)});
    if (found == known.loads.end() ||
        found->second.second != query.access.address)
      return {};
    LoadOp other = found->second.first;
    // To read the copy is cheaper than to keep its source's value for long.
    if (query.isCopied && other->getBlock() != load->getBlock())
      return {};
    bool fits = other != load && (!end || other->isBeforeInBlock(end)) &&
                canConvert(other.getType(), load.getType(), false);
    return fits ? other : LoadOp();
  };

  for (LoadOp earlier = findEarlier(end); ++steps < budget;) {
    if (earlier && agree(earlier.getTokens(), query.tokens)) {
      source = {earlier};
      return Outcome::Found;
    }
    Operation *last = nullptr;
    for (Value token : query.tokens)
      if (node->computes(token) &&
          (!last || last->isBeforeInBlock(token.getDefiningOp())))
        last = token.getDefiningOp();
    if (!last)
      return Outcome::Passed;
    auto writer = dyn_cast<TokenOpInterface>(last);
    Outcome outcome = writer && agree(writer.getProducedTokens(), query.tokens)
                          ? examine(writer, query, source)
                          : Outcome::Blocked;
    if (outcome == Outcome::Blocked && writer)
      obstacle = last;
    if (outcome != Outcome::Passed)
      return outcome;
    if (query.isCopied && isa<MemcpyOp, MemmoveOp>(last))
      earlier = findEarlier(last);
    for (Value &token : query.tokens)
      if (token.getDefiningOp() == last)
        token = writer.getTokenBefore(token);
  }
  return Outcome::Blocked;
}

/// Restates `query` for the other end of `edge`.
bool AvailableValues::Search::translate(Query &query, FlowEdge edge) const {
  bool isKnown = true, changed = false;
  auto cross = [&](Value value) -> Value {
    bool isInput = edge.to->isInput(value);
    if (!isInput && !edge.to->computes(value))
      return value;
    Value passed = isInput ? edge.getPassed(value) : Value();
    isKnown &= passed != nullptr;
    changed = true;
    return passed ? passed : value;
  };
  llvm::for_each(query.access.address.getValues(), cross);
  if (changed && isKnown)
    query.access.address = queries.substitute(query.access.address, cross);
  for (Value &token : query.tokens)
    token = cross(token);
  return isKnown;
}

/// The merge that answers `query` at the start of `node`.
std::optional<Source> AvailableValues::Search::enter(FlowNode *node,
                                                     const Query &query) {
  SmallVector<unsigned, 1> &indices = mergesAt[node];
  for (unsigned index : indices)
    if (result.merges[index].query == query)
      return Source{nullptr, index};
  if (indices.size() == kAddressesPerNode || !node->canMerge())
    return std::nullopt;
  indices.push_back(result.merges.size());
  result.merges.push_back({node, query, {}});
  return Source{nullptr, indices.back()};
}

std::optional<Source> AvailableValues::Search::follow(FlowEdge edge,
                                                      Query query) {
  if (!translate(query, edge))
    return std::nullopt;
  Source source;
  Outcome outcome = scan(edge.from, nullptr, query, source);
  if (outcome == Outcome::Blocked)
    return std::nullopt;
  Operation *call =
      stopsAtCalls ? known.calls.lookup(edge.from).second : nullptr;
  if (call && (outcome == Outcome::Passed || source.op->isBeforeInBlock(call)))
    return std::nullopt;
  return outcome == Outcome::Found ? source : enter(edge.from, query);
}

bool AvailableValues::Search::expandFrom(size_t first) {
  for (size_t next = first; next < result.merges.size(); ++next)
    for (FlowEdge edge : result.merges[next].node->incoming) {
      std::optional<Source> source = follow(edge, result.merges[next].query);
      if (!source)
        return false;
      result.merges[next].incoming.push_back(*source);
    }
  return true;
}

void AvailableValues::Search::truncate(size_t size) {
  while (result.merges.size() > size)
    mergesAt[result.merges.pop_back_val().node].pop_back();
}

bool AvailableValues::Search::runFully(FlowNode *node, const Access &access) {
  Query query{access, SmallVector<Value, 2>(load.getTokens())};
  Outcome outcome = scan(node, load, query, result.source);
  if (outcome != Outcome::Passed)
    return outcome == Outcome::Found;
  result.source = {};
  stopsAtCalls = keepsValue && !known.hasRoomAcrossCalls(node, load.getType());
  if (stopsAtCalls && followsCall(node))
    return false;
  return enter(node, query) && expandFrom(0);
}

bool AvailableValues::Search::runWithGap() {
  if (result.merges.empty())
    return false;
  if (followsCall(result.merges[0].node))
    return false;
  // Go up to the first real merge, as long as the load is sure to follow.
  unsigned last = 0;
  for (FlowNode *node;
       (node = result.merges[last].node)->incoming.size() == 1;) {
    FlowNode *before = node->incoming[0].from;
    if (++last == result.merges.size() || before->outgoing.size() != 1 ||
        known.calls.contains(before))
      return false;
  }
  truncate(last + 1);
  const Query query = result.merges[last].query;
  if (query.isCopied)
    return false;
  // The new load gets a copy of a `mem.element`, whose operands must be there.
  if (ElementOp element = getElement(load))
    for (const Availability::Merge &merge : result.merges)
      for (Value operand : element->getOperands())
        if (merge.node->isInput(operand) || merge.node->computes(operand))
          return false;
  stopsAtCalls = true;
  result.merges[last].incoming.clear();
  for (auto [position, edge] :
       llvm::enumerate(result.merges[last].node->incoming)) {
    size_t size = result.merges.size();
    std::optional<Source> source = follow(edge, query);
    if (!source || !expandFrom(size)) {
      truncate(size);
      // Moving a load to the end of the iteration before gains nothing.
      if (result.gap || edge.goesBack() ||
          !EditableFlowGraph::canInsertOn(edge))
        return false;
      result.gap = {last, unsigned(position), query};
      if (!translate(result.gap->query, edge))
        return false;
    }
    result.merges[last].incoming.push_back(
        result.gap && result.gap->position == position ? Source() : *source);
  }
  // With no other source the load is invariant, and is left to hoisting.
  return llvm::any_of(result.merges, [](const Availability::Merge &merge) {
    return llvm::any_of(merge.incoming, [](Source each) { return each.op; });
  });
}

bool AvailableValues::hasRoomAcrossCalls(FlowNode *node, Type type) const {
  const Loop *loop = loops.getLoopFor(node);
  if (!loop || calls.empty())
    return true;
  auto [entry, isNew] = pressures.try_emplace(loop);
  if (isNew)
    entry->second = estimatePressure(*loop);
  return !entry->second.hasCall ||
         entry->second.hasRoomFor(type, /*ignoreCalls=*/true);
}

AvailableValues::AvailableValues(const FlowGraph &graph,
                                 const AliasQueries &queries)
    : queries(queries), loops(graph, kMaxLoopHeight), reserve(kLeastReserve) {
  for (FlowNode *node : graph.getNodes())
    for (Operation &op : node->getOps()) {
      reserve += kReservePerOp;
      // A search that goes round a loop meets loads that come later.
      if (auto load = dyn_cast<LoadOp>(op))
        note(load, node, queries.decompose(load.getAddr()));
      else if (isa<LLVM::NoAliasScopeDeclOp>(op))
        scopesAreFixed &= op.getBlock() == &graph.getBody().front();
      else if (isCallOrBarrier(&op))
        calls.try_emplace(node, &op, &op).first->second.second = &op;
    }
  scopesAreFixed &= graph.isComplete();
}

void AvailableValues::note(LoadOp load, FlowNode *node,
                           const Address &address) {
  loads[{node, hash_value(address)}] = {load, address};
}

std::optional<Availability> AvailableValues::find(LoadOp load, FlowNode *node,
                                                  const Access &access) const {
  Search search(*this, load);
  if (search.runFully(node, access) || search.runWithGap())
    return std::move(search.result);
  return std::nullopt;
}

std::optional<Operation *> AvailableValues::findObstacle(LoadOp load,
                                                         FlowNode *node) const {
  Search search(*this, load);
  search.runFully(node, *queries.getRead(load));
  if (search.isOverBudget())
    return std::nullopt;
  return search.obstacle;
}

std::optional<Availability>
AvailableValues::findOnEveryPath(LoadOp load, FlowNode *node,
                                 const Access &access) const {
  Search search(*this, load);
  search.keepsValue = false;
  if (search.runFully(node, access))
    return std::move(search.result);
  return std::nullopt;
}
