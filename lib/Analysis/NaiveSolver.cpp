//===- NaiveSolver.cpp - Solve points-to constraints plainly --------------===//
//
// The definition of the solution, to check the real solver against. Outside
// code is an ordinary node here, whose set is that of the escaped cells.
//
//===----------------------------------------------------------------------===//

#include "Constraints.h"

using namespace memopt;
using namespace memopt::detail;

Solution memopt::detail::solveNaively(const Constraints &constraints) {
  std::vector<ObjectSet> sets(constraints.numNodes);
  const ObjectSet &escaped = sets[kOutside];
  for (auto [node, cell, view] : constraints.addresses)
    sets[node].set(cell);

  ObjectSet unknown;
  unknown.set(kAllEscaped);
  auto read = [&](Node node) -> const ObjectSet & {
    return node == kOutside ? unknown : sets[node];
  };
  bool changed = true;
  auto copy = [&](Node to, Node from) { changed |= sets[to] |= read(from); };
  auto contents = [&](CellId cell) { return constraints.cells[cell].contents; };

  while (std::exchange(changed, false)) {
    for (auto [to, from, view] : constraints.copies)
      copy(to, from);
    for (auto [to, from, view] : constraints.loads)
      for (CellId cell : ObjectSet(read(from)))
        copy(to, contents(cell)[view]);
    for (auto [to, from, view] : constraints.stores)
      for (CellId cell : ObjectSet(read(to)))
        copy(contents(cell)[view], from);
    for (const IndirectCall &call : constraints.calls)
      for (CellId id : ObjectSet(read(call.callee))) {
        const Cell &cell = constraints.cells[id];
        if (cell.body && !cell.runsOutside)
          bindCall(call.operands, &*cell.body, copy);
        else if (cell.runsOutside || escaped.test(id))
          bindCall(call.operands, nullptr, copy);
      }
    for (CellId id : ObjectSet(escaped)) {
      for (Node node : contents(id)) {
        copy(kOutside, node);
        copy(node, kOutside);
      }
      if (constraints.cells[id].body)
        bindCallFromOutside(*constraints.cells[id].body, copy);
    }
  }

  Solution solution{{}, {}, escaped};
  for (auto [node, set] : llvm::enumerate(sets)) {
    solution.representatives.push_back(node);
    if (set.test(kAllEscaped))
      set = (set - solution.escaped) | unknown;
  }
  solution.sets = std::move(sets);
  return solution;
}
