//===- NaiveSolver.cpp - Solve points-to constraints plainly --------------===//
//
// Applies every constraint in turn until nothing changes. That is slow but
// plainly right, so `--mem-print-points-to=cross-check` compares Solver.cpp
// with it. Outside code is an ordinary node here, whose set leads to the
// escaped objects.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/PointsTo/Constraints.h"

#include <numeric>

using namespace memopt;
using namespace memopt::detail;

namespace {

class NaiveSolver {
public:
  NaiveSolver(const Constraints &constraints, Places places)
      : constraints(constraints), places(std::move(places)),
        sets(constraints.numNodes), memory(constraints.cells.size()) {}
  Solution run();

private:
  struct Stored {
    Extent extent;
    View view;
    PlaceSet set;
  };

  PlaceSet read(Node node) const;
  void copy(Node to, Node from) { changed |= sets[to] |= read(from); }
  void apply(const Constraints::Shift &shift);
  void load(const Constraints::Transfer &load, Place place);
  void store(const Constraints::Transfer &store, Place place);
  void call(const IndirectCall &call, ObjectId target);
  void escape(ObjectId object);

  const Constraints &constraints;
  Places places;
  std::vector<PlaceSet> sets;
  std::vector<std::vector<Stored>> memory;
  ObjectSet escaped;
  bool changed = true;
};

} // namespace

PlaceSet NaiveSolver::read(Node node) const {
  if (node != kOutside)
    return sets[node];
  PlaceSet unknown;
  unknown.set(kAllEscaped);
  return unknown;
}

void NaiveSolver::apply(const Constraints::Shift &shift) {
  PlaceSet from = read(shift.from);
  // Beside `kAllEscaped`, an escaped place says nothing, and might step on for
  // ever.
  for (PlaceId place : from)
    if (place == kAllEscaped || !from.test(kAllEscaped) ||
        !escaped.test(places.getObject(place)))
      changed |= sets[shift.to].test_and_set(places.shift(place, shift.by));
}

void NaiveSolver::load(const Constraints::Transfer &load, Place place) {
  if (escaped.test(place.object))
    copy(load.value, kOutside);
  for (const Stored &stored : memory[place.object])
    if (stored.view == load.view &&
        stored.extent.overlaps(load.extent + place.offsets))
      changed |= sets[load.value] |= stored.set;
}

void NaiveSolver::store(const Constraints::Transfer &store, Place place) {
  copy(constraints.cells[place.object].contents[store.view], store.value);
  Extent extent = store.extent + place.offsets;
  std::vector<Stored> &list = memory[place.object];
  auto same = llvm::find_if(list, [&](const Stored &stored) {
    return stored.view == store.view && stored.extent == extent;
  });
  if (same == list.end())
    same = list.insert(same, {extent, store.view, {}});
  changed |= same->set |= read(store.value);
}

void NaiveSolver::call(const IndirectCall &call, ObjectId target) {
  auto flow = [&](Node to, Node from) { copy(to, from); };
  const Cell &cell = constraints.cells[target];
  if (!cell.bodies.empty() && !cell.runsOutside)
    bindCall(call.operands, &cell.bodies[call.getBodyIndex(target)], flow);
  else if (cell.runsOutside || escaped.test(target))
    bindCall(call.operands, nullptr, flow);
}

void NaiveSolver::escape(ObjectId object) {
  changed |= escaped.test_and_set(object);
  for (Node node : constraints.cells[object].contents) {
    copy(kOutside, node);
    copy(node, kOutside);
  }
  bindCallFromOutside(constraints.cells[object],
                      [&](Node to, Node from) { copy(to, from); });
}

Solution NaiveSolver::run() {
  for (const Constraints::Pair &address : constraints.addresses)
    sets[address.to].set(address.from);
  while (std::exchange(changed, false)) {
    for (const Constraints::Pair &each : constraints.copies)
      copy(each.to, each.from);
    for (const Constraints::Shift &each : constraints.shifts)
      apply(each);
    for (const Constraints::Transfer &each : constraints.loads)
      for (PlaceId place : read(each.pointer))
        load(each, places.get(place));
    for (const Constraints::Transfer &each : constraints.stores)
      for (PlaceId place : read(each.pointer))
        store(each, places.get(place));
    for (const IndirectCall &each : constraints.calls)
      for (PlaceId place : read(each.callee))
        call(each, places.getObject(place));
    for (PlaceId place : PlaceSet(sets[kOutside]))
      escape(places.getObject(place));
  }

  Solution solution{std::move(places), std::vector<Node>(sets.size()),
                    std::move(sets), escaped};
  std::iota(solution.representatives.begin(), solution.representatives.end(),
            0);
  for (ObjectId object : escaped)
    for (PlaceId place : solution.places.getOthers(object))
      solution.escaped.set(place);
  solution.normalize();
  return solution;
}

Solution memopt::detail::solveNaively(const Constraints &constraints,
                                      Places places) {
  return NaiveSolver(constraints, std::move(places)).run();
}
