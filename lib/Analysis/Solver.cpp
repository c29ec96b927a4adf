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
// Invariant: each constraint on a node has been applied to all of its cells but
// those in `pending`, or to `kAllEscaped` in the place of an escaped one.
//
// Complexity: cubic at worst. Cycles are sought again only after as much work
// as the search costs, so it at most doubles the time.
//
//===----------------------------------------------------------------------===//

#include "Components.h"
#include "Constraints.h"
#include "SetPool.h"

#include <numeric>
#include <queue>

using namespace llvm;
using namespace memopt;
using namespace memopt::detail;

namespace {

/// What to do with each cell that a node points to.
struct Uses {
  SmallVector<std::pair<Node, View>, 0> loadsInto, storesFrom;
  SmallVector<unsigned, 0> calls;
};

struct NodeState {
  ObjectSet cells, pending;
  SmallVector<Node, 2> successors;
  Uses uses;
  unsigned rank = 0;
  bool leaks = false;
  bool isQueued = false;
};

class Solver {
public:
  explicit Solver(const Constraints &constraints);
  Solution run();

private:
  Node find(Node node);
  void enqueue(Node node);
  void addCells(Node node, const ObjectSet &cells);
  void addCopy(Node to, Node from);
  void applyUses(const Uses &uses, CellId cell);
  void applyCall(unsigned call, CellId cell);
  void callOutside(unsigned call);
  void markEscaped(const ObjectSet &cells);
  void processEscapes();
  void mergeWithOutside(Node node);
  void merge(Node into, Node node);
  void collapseCycles();
  void process(Node node);

  const Constraints &constraints;
  std::vector<NodeState> nodes;
  std::vector<Node> parents;
  DenseSet<std::pair<Node, Node>> edges;

  ObjectSet unknown, escaped;
  std::vector<CellId> newlyEscaped;
  BitVector callsOutside;
  /// Calls through a data cell, which may hold code once it has escaped.
  DenseMap<CellId, SmallVector<unsigned, 0>> callsOfData;

  /// Nodes behind the sweep wait for the next one.
  using Entry = std::pair<unsigned, Node>;
  std::priority_queue<Entry> sweep, nextSweep;
  unsigned sweepRank = 0;
  size_t work = 0;
};

} // namespace

Solver::Solver(const Constraints &constraints)
    : constraints(constraints), nodes(constraints.numNodes),
      parents(constraints.numNodes), callsOutside(constraints.calls.size()) {
  std::iota(parents.begin(), parents.end(), 0);
  unknown.set(kAllEscaped);
  nodes[kOutside].cells = nodes[kOutside].pending = unknown;
  enqueue(kOutside);

  for (auto [to, from, view] : constraints.loads)
    nodes[from].uses.loadsInto.emplace_back(to, view);
  for (auto [to, from, view] : constraints.stores)
    nodes[to].uses.storesFrom.emplace_back(from, view);
  for (auto [index, call] : enumerate(constraints.calls))
    nodes[call.callee].uses.calls.push_back(index);
  for (auto [to, from, view] : constraints.copies)
    addCopy(to, from);
  for (auto [node, cell, view] : constraints.addresses) {
    ObjectSet one;
    one.set(cell);
    addCells(node, one);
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
  for (CellId cell : cells - escaped) {
    escaped.set(cell);
    newlyEscaped.push_back(cell);
  }
}

void Solver::addCells(Node node, const ObjectSet &cells) {
  ++work;
  if (node == kOutside)
    return markEscaped(cells);
  NodeState &state = nodes[node];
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

void Solver::applyCall(unsigned call, CellId cell) {
  const Cell &target = constraints.cells[cell];
  if (target.runsOutside || (!target.body && escaped.test(cell)))
    callOutside(call);
  else if (target.body)
    bindCall(constraints.calls[call].operands, &*target.body,
             [&](Node to, Node from) { addCopy(to, from); });
  else
    callsOfData[cell].push_back(call);
}

void Solver::applyUses(const Uses &uses, CellId cell) {
  const auto &contents = constraints.cells[cell].contents;
  for (auto [to, view] : uses.loadsInto)
    addCopy(to, contents[view]);
  for (auto [from, view] : uses.storesFrom)
    addCopy(contents[view], from);
  for (unsigned call : uses.calls)
    applyCall(call, cell);
}

void Solver::mergeWithOutside(Node node) {
  if (node == kOutside)
    return;
  NodeState state = std::exchange(nodes[node], {});
  parents[node] = kOutside;
  markEscaped(state.cells);
  for (Node successor : state.successors)
    addCopy(successor, kOutside);
  applyUses(state.uses, kAllEscaped);
}

void Solver::processEscapes() {
  while (!newlyEscaped.empty()) {
    CellId id = newlyEscaped.back();
    newlyEscaped.pop_back();
    const Cell &cell = constraints.cells[id];
    for (Node contents : cell.contents)
      mergeWithOutside(find(contents));
    if (cell.body)
      bindCallFromOutside(*cell.body,
                          [&](Node to, Node from) { addCopy(to, from); });
    for (unsigned call : callsOfData.lookup(id))
      callOutside(call);
  }
}

void Solver::merge(Node into, Node node) {
  NodeState state = std::exchange(nodes[node], {});
  NodeState &merged = nodes[into];
  parents[node] = into;
  merged.cells |= state.cells;
  merged.leaks |= state.leaks;
  merged.successors.append(state.successors);
  merged.uses.loadsInto.append(state.uses.loadsInto);
  merged.uses.storesFrom.append(state.uses.storesFrom);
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
  work = 0;
}

void Solver::process(Node node) {
  NodeState &state = nodes[node];
  if (!std::exchange(state.isQueued, false))
    return;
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
  const Uses &uses = state.uses;
  if (!uses.loadsInto.empty() || !uses.storesFrom.empty() ||
      !uses.calls.empty())
    for (CellId cell : added)
      applyUses(uses, cell);
  for (Node successor : state.successors)
    addCells(find(successor), added);
}

Solution Solver::run() {
  processEscapes();
  collapseCycles();
  while (!nextSweep.empty()) {
    if (work > nodes.size() + edges.size())
      collapseCycles();
    std::swap(sweep, nextSweep);
    while (!sweep.empty()) {
      Node node;
      std::tie(sweepRank, node) = sweep.top();
      sweep.pop();
      process(node);
      processEscapes();
    }
  }

  Solution solution{{}, std::vector<ObjectSet>(nodes.size()), escaped};
  for (auto [node, state] : enumerate(nodes)) {
    solution.representatives.push_back(find(node));
    if (holdsAllEscaped(state.cells)) {
      state.cells.intersectWithComplement(escaped);
      state.cells.set(kAllEscaped);
    }
    solution.sets[node] = std::move(state.cells);
  }
  return solution;
}

Solution memopt::detail::solve(const Constraints &constraints) {
  return Solver(constraints).run();
}
