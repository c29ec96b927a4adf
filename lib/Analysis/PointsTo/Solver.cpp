//===- Solver.cpp - Solve points-to constraints quickly -------------------===//
//
// Idea: a worklist in topological order that sends on only what is new
// (difference propagation), and merges the nodes of each cycle.
//
// The outside world is two flags on a node, as in Krogstie et al., "PIP": its
// pointees escape (`leaks`), and it points to anything escaped (it holds
// `kAllEscaped`). A node with both tells nothing more than the outside does,
// and is merged with it. That keeps the sets small where most of a program
// escapes.
//
// Each distinct extent at which an object is loaded or stored is a slot with a
// node, and an edge runs from each store's slot to the loads' that it overlaps.
// So overlap is not transitive: one wide access does not merge the fields.
//
// Invariant: each constraint on a node has been applied to all of its places
// but those in `pending`, or to `kAllEscaped` instead of an escaped one.
//
// Complexity: cubic at worst. Cycles are sought again only after as much work
// as the search costs, so it at most doubles the time.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/PointsTo.h"
#include "memopt/Analysis/PointsTo/Constraints.h"
#include "memopt/Support/SetPool.h"
#include "memopt/Support/StronglyConnected.h"

#include <deque>
#include <numeric>
#include <queue>

using namespace llvm;
using namespace memopt;
using namespace memopt::detail;

/// An object with more places or slots than this is collapsed.
static constexpr unsigned kMaxPlaces = 48, kMaxSlots = 768;

namespace {

/// What to do with each place that a node points to, as indices of constraints.
struct Uses {
  SmallVector<unsigned, 0> loads, stores, shifts, calls;
};

struct Slot {
  Extent extent;
  Node node;
  View view;
  bool isStore;
};

struct Memory {
  SmallVector<Slot, 0> slots;
  /// Loads and stores use the cell's `contents`, and no slots.
  bool isFlat = false;
};

struct NodeState {
  PlaceSet cells, pending;
  SmallVector<Node, 2> successors;
  Uses uses;
  /// One of the nodes merged here that is no slot, if there is any.
  Node original = kNoNode;
  unsigned rank = 0;
  bool leaks = false;
  bool isQueued = false;
};

class Solver {
public:
  Solver(const Constraints &constraints, Places places);
  std::optional<Solution> run(uint64_t budget);

private:
  Node find(Node node);
  void enqueue(Node node);
  void addCells(Node node, const ObjectSet &cells);
  void addCopy(Node to, Node from);
  void flatten(ObjectId object);
  void collapse(ObjectId object);
  Node getSlot(const Constraints::Transfer &access, PlaceId place,
               bool isStore);
  void applyShift(const Constraints::Shift &shift, const PlaceSet &cells);
  void applyUses(const Uses &uses, const PlaceSet &cells);
  void applyCall(unsigned call, ObjectId object);
  void callOutside(unsigned call);
  void markEscaped(const ObjectSet &cells);
  void processEscapes();
  void mergeWithOutside(Node node);
  void merge(Node into, Node node);
  void collapseCycles();
  void process(Node node);

  const Constraints &constraints;
  Places places;
  std::vector<Memory> memory;
  DenseMap<std::pair<unsigned, decltype(Extent().getKey())>, Node> slotNodes;
  /// Slots are added while references to other nodes are held.
  std::deque<NodeState> nodes;
  std::vector<Node> parents;
  DenseSet<std::pair<Node, Node>> edges;

  ObjectSet unknown, escaped;
  std::vector<ObjectId> newlyEscaped;
  std::vector<Node> crowded;
  BitVector callsOutside;
  /// Calls through a data object, which may hold code once it has escaped.
  DenseMap<ObjectId, SmallVector<unsigned, 0>> callsOfData;

  /// Nodes behind the sweep wait for the next one.
  using Entry = std::pair<unsigned, Node>;
  std::priority_queue<Entry> sweep, nextSweep;
  unsigned sweepRank = 0;
  uint64_t work = 0, workAtSearch = 0;
};

} // namespace

Solver::Solver(const Constraints &constraints, Places places)
    : constraints(constraints), places(std::move(places)),
      memory(constraints.cells.size()), nodes(constraints.numNodes),
      parents(constraints.numNodes), callsOutside(constraints.calls.size()) {
  std::iota(parents.begin(), parents.end(), 0);
  for (auto [node, state] : enumerate(nodes))
    state.original = node;
  unknown.set(kAllEscaped);
  nodes[kOutside].cells = nodes[kOutside].pending = unknown;
  enqueue(kOutside);

  for (auto [object, each] : enumerate(memory))
    each.isFlat = this->places.isCollapsed(object);
  for (auto [index, load] : enumerate(constraints.loads))
    nodes[load.pointer].uses.loads.push_back(index);
  for (auto [index, store] : enumerate(constraints.stores))
    nodes[store.pointer].uses.stores.push_back(index);
  for (auto [index, shift] : enumerate(constraints.shifts))
    nodes[shift.from].uses.shifts.push_back(index);
  for (auto [index, call] : enumerate(constraints.calls))
    nodes[call.callee].uses.calls.push_back(index);
  edges.reserve(constraints.copies.size());
  for (const Constraints::Pair &copy : constraints.copies)
    addCopy(copy.to, copy.from);
  for (const Constraints::Pair &address : constraints.addresses) {
    PlaceSet one;
    one.set(address.from);
    addCells(address.to, one);
  }
}

Node Solver::find(Node node) {
  while (parents[node] != node)
    node = parents[node] = parents[parents[node]];
  return node;
}

void Solver::enqueue(Node node) {
  NodeState &state = nodes[node];
  if (!std::exchange(state.isQueued, true))
    (state.rank < sweepRank ? sweep : nextSweep).emplace(state.rank, node);
}

void Solver::markEscaped(const ObjectSet &cells) {
  for (PlaceId place : cells - escaped) {
    ObjectId object = places.getObject(place);
    if (!escaped.test_and_set(object))
      continue;
    for (PlaceId other : places.getOthers(object))
      escaped.set(other);
    newlyEscaped.push_back(object);
  }
}

void Solver::addCells(Node node, const ObjectSet &cells) {
  // A set is a list of words, one for each 128 places in its span at most.
  work += 1 + (cells.find_last() - cells.find_first()) / 1024;
  if (node == kOutside)
    return markEscaped(cells);
  NodeState &state = nodes[node];
  // Most sets that are sent hold one place, which is usually not new.
  if (int first = cells.find_first();
      first == cells.find_last() && (first < 0 || state.cells.test(first)))
    return;
  ObjectSet added = cells - state.cells;
  if (!added.empty() && holdsAllEscaped(state.cells))
    added.intersectWithComplement(escaped);
  if (added.empty())
    return;
  state.cells |= added;
  state.pending |= added;
  enqueue(node);
}

void Solver::addCopy(Node to, Node from) {
  to = find(to);
  from = find(from);
  if (to == from)
    return;
  NodeState &source = nodes[from];
  if (to == kOutside) {
    if (!std::exchange(source.leaks, true))
      enqueue(from);
    return;
  }
  if (from != kOutside) {
    if (!edges.insert({to, from}).second)
      return;
    source.successors.push_back(to);
  }
  addCells(to, source.cells);
}

void Solver::callOutside(unsigned call) {
  if (callsOutside.test(call))
    return;
  callsOutside.set(call);
  bindCall(constraints.calls[call].operands, nullptr,
           [&](Node to, Node from) { addCopy(to, from); });
}

void Solver::applyCall(unsigned index, ObjectId object) {
  const Cell &target = constraints.cells[object];
  const IndirectCall &call = constraints.calls[index];
  if (target.runsOutside || (target.bodies.empty() && escaped.test(object)))
    callOutside(index);
  else if (!target.bodies.empty())
    bindCall(call.operands, &target.bodies[call.getBodyIndex(object)],
             [&](Node to, Node from) { addCopy(to, from); });
  else
    callsOfData[object].push_back(index);
}

void Solver::flatten(ObjectId object) {
  for (const Slot &slot : std::exchange(memory[object], {{}, true}).slots)
    if (!slot.isStore)
      addCopy(slot.node, constraints.cells[object].contents[slot.view]);
}

void Solver::collapse(ObjectId object) {
  places.collapse(object);
  flatten(object);
}

Node Solver::getSlot(const Constraints::Transfer &access, PlaceId id,
                     bool isStore) {
  ++work;
  Place place = places.get(id);
  SmallVectorImpl<Slot> &slots = memory[place.object].slots;
  if (slots.size() > kMaxSlots)
    collapse(place.object);
  Node all = constraints.cells[place.object].contents[access.view];
  if (memory[place.object].isFlat)
    return all;

  Extent extent = access.extent + place.offsets;
  Node node = nodes.size();
  auto [entry, isNew] = slotNodes.try_emplace(
      {(place.object * kViews + access.view) * 2 + isStore, extent.getKey()},
      node);
  if (!isNew)
    return entry->second;
  nodes.emplace_back();
  parents.push_back(node);
  if (isStore)
    addCopy(all, node);
  for (const Slot &other : slots)
    if (other.view == access.view && other.isStore != isStore &&
        other.extent.overlaps(extent))
      isStore ? addCopy(other.node, node) : addCopy(node, other.node);
  work += slots.size() / 16;
  slots.push_back({extent, node, access.view, isStore});
  return node;
}

void Solver::applyShift(const Constraints::Shift &shift,
                        const PlaceSet &cells) {
  PlaceSet shifted;
  for (PlaceId from : cells) {
    ++work;
    ObjectId object = places.getObject(from);
    if (places.getOthers(object).size() > kMaxPlaces)
      collapse(object);
    PlaceId to = places.shift(from, shift.by);
    shifted.set(to);
    if (escaped.test(object))
      escaped.set(to);
  }
  addCells(find(shift.to), shifted);
}

void Solver::applyUses(const Uses &uses, const PlaceSet &cells) {
  for (unsigned index : uses.loads)
    for (PlaceId place : cells) {
      const Constraints::Transfer &load = constraints.loads[index];
      addCopy(load.value, getSlot(load, place, /*isStore=*/false));
    }
  for (unsigned index : uses.stores)
    for (PlaceId place : cells) {
      const Constraints::Transfer &store = constraints.stores[index];
      addCopy(getSlot(store, place, /*isStore=*/true), store.value);
    }
  for (unsigned index : uses.shifts)
    applyShift(constraints.shifts[index], cells);
  for (unsigned index : uses.calls)
    for (PlaceId place : cells)
      applyCall(index, places.getObject(place));
}

void Solver::mergeWithOutside(Node node) {
  if (node == kOutside)
    return;
  NodeState state = std::exchange(nodes[node], {});
  parents[node] = kOutside;
  markEscaped(state.cells);
  for (Node successor : state.successors)
    addCopy(successor, kOutside);
  applyUses(state.uses, unknown);
}

void Solver::processEscapes() {
  while (!newlyEscaped.empty()) {
    ObjectId id = newlyEscaped.back();
    newlyEscaped.pop_back();
    const Cell &cell = constraints.cells[id];
    for (Node contents : cell.contents)
      mergeWithOutside(find(contents));
    flatten(id);
    bindCallFromOutside(cell, [&](Node to, Node from) { addCopy(to, from); });
    for (unsigned call : callsOfData.lookup(id))
      callOutside(call);
  }
}

void Solver::merge(Node into, Node node) {
  NodeState state = std::exchange(nodes[node], {});
  NodeState &merged = nodes[into];
  parents[node] = into;
  merged.cells |= state.cells;
  if (merged.original == kNoNode)
    merged.original = state.original;
  merged.leaks |= state.leaks;
  merged.successors.append(state.successors);
  merged.uses.loads.append(state.uses.loads);
  merged.uses.stores.append(state.uses.stores);
  merged.uses.shifts.append(state.uses.shifts);
  merged.uses.calls.append(state.uses.calls);
}

void Solver::collapseCycles() {
  auto successors = [&](Node node) -> ArrayRef<Node> {
    auto &list = nodes[node].successors;
    for (Node &successor : list)
      successor = find(successor);
    sort(list);
    list.erase(unique(list), list.end());
    return list;
  };
  unsigned rank = 0;
  forEachComponent(nodes.size(), successors, [&](ArrayRef<Node> members) {
    NodeState &state = nodes[members.front()];
    state.rank = rank++;
    if (members.size() == 1)
      return;
    for (Node member : members.drop_front())
      merge(members.front(), member);
    state.pending = state.cells;
    state.isQueued = true;
  });
  sweep = nextSweep = {};
  for (auto [node, state] : enumerate(nodes))
    if (state.isQueued)
      nextSweep.emplace(state.rank, node);
  workAtSearch = work;
}

void Solver::process(Node node) {
  NodeState &state = nodes[node];
  if (!std::exchange(state.isQueued, false))
    return;
  if (state.original != kNoNode && state.cells.count() > kMaxPointees) {
    crowded.push_back(state.original);
    return mergeWithOutside(node);
  }
  if (state.leaks) {
    if (holdsAllEscaped(state.cells))
      return mergeWithOutside(node);
    markEscaped(state.cells);
  }
  ObjectSet added = std::exchange(state.pending, {});
  if (holdsAllEscaped(state.cells)) {
    bool isNew = holdsAllEscaped(added);
    added.intersectWithComplement(escaped);
    if (isNew)
      added.set(kAllEscaped);
  }
  if (added.empty())
    return;
  applyUses(state.uses, added);
  for (Node successor : state.successors)
    addCells(find(successor), added);
}

std::optional<Solution> Solver::run(uint64_t budget) {
  processEscapes();
  collapseCycles();
  while (!nextSweep.empty()) {
    if (work - workAtSearch > nodes.size() + edges.size())
      collapseCycles();
    std::swap(sweep, nextSweep);
    while (!sweep.empty()) {
      Node node;
      std::tie(sweepRank, node) = sweep.top();
      sweep.pop();
      process(node);
      processEscapes();
      if (work > budget)
        return std::nullopt;
    }
  }

  Solution solution{std::move(places), {}, {}, escaped, std::move(crowded)};
  // To grow, the vector would copy its sets.
  solution.sets.reserve(nodes.size());
  for (auto [node, state] : enumerate(nodes)) {
    solution.representatives.push_back(find(node));
    solution.sets.push_back(std::move(state.cells));
  }
  solution.normalize();
  return solution;
}

void Solution::normalize() {
  PlaceSet stale;
  for (ObjectId object = 0; object < places.getNumObjects(); ++object)
    if (places.isCollapsed(object))
      for (PlaceId place : places.getOthers(object))
        stale.set(place);
  for (PlaceSet &set : sets) {
    if (set.empty())
      continue;
    if (holdsAllEscaped(set)) {
      set.intersectWithComplement(escaped);
      set.set(kAllEscaped);
    }
    for (PlaceId place : set &stale) {
      set.reset(place);
      set.set(places.getObject(place));
    }
  }
}

std::optional<Solution> memopt::detail::solve(const Constraints &constraints,
                                              Places places, uint64_t budget) {
  return Solver(constraints, std::move(places)).run(budget);
}
