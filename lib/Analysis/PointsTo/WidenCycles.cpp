//===- WidenCycles.cpp - Pointers that step round a loop ------------------===//
//
// Solving `p = p + 12` as it stands would make places at 12, 24, 36 and so on,
// until the object is collapsed. One step of "any multiple of 12" keeps the
// fields of an array's elements apart.
//
// Widening a shift is always sound, so the search for cycles need not be
// complete. It sees those through memory where a function stores to the address
// that it loaded from, as in `s->next++`.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/PointsTo/Constraints.h"
#include "memopt/Support/StronglyConnected.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::detail;

void memopt::detail::widenCycles(Constraints &constraints) {
  std::vector<SmallVector<unsigned, 2>> edges(constraints.numNodes);
  auto connect = [&](unsigned to, unsigned from) {
    if (to != kOutside && from != kOutside)
      edges[from].push_back(to);
  };
  for (const Constraints::Pair &copy : constraints.copies)
    connect(copy.to, copy.from);
  for (const Constraints::Shift &shift : constraints.shifts)
    connect(shift.to, shift.from);

  DenseMap<std::pair<Node, int32_t>, unsigned> addresses;
  for (const Constraints::Transfer &store : constraints.stores) {
    if (store.view != Values || store.value == kOutside)
      continue;
    auto [entry, isNew] = addresses.try_emplace(
        {store.pointer, store.extent.starts.residue}, edges.size());
    edges.resize(edges.size() + isNew);
    connect(entry->second, store.value);
  }
  for (const Constraints::Transfer &load : constraints.loads)
    if (load.view == Values)
      connect(load.value,
              addresses.lookup_or({load.pointer, load.extent.starts.residue},
                                  kOutside));

  std::vector<unsigned> componentOf(edges.size());
  forEachComponent(
      edges.size(),
      [&](unsigned node) -> ArrayRef<unsigned> { return edges[node]; },
      [&](ArrayRef<unsigned> members) {
        for (unsigned member : members)
          componentOf[member] = members.front();
      });

  auto cyclic = make_filter_range(constraints.shifts, [&](const auto &shift) {
    return componentOf[shift.to] == componentOf[shift.from];
  });
  DenseMap<unsigned, Offsets> steps;
  for (const Constraints::Shift &shift : cyclic) {
    Offsets &step = steps[componentOf[shift.to]];
    step = step + shift.by.repeated();
  }
  for (Constraints::Shift &shift : cyclic)
    shift.by = steps.at(componentOf[shift.to]);
}
