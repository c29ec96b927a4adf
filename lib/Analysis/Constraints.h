//===- Constraints.h - The points-to problem, without the IR ----*- C++ -*-===//
//
// A node has a set of cells. A cell is a piece of memory, with nodes for its
// contents. The solvers know nothing of objects, so an object may be one cell
// or several, and a site one object or several; today each is one.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_ANALYSIS_CONSTRAINTS_H
#define MEMOPT_LIB_ANALYSIS_CONSTRAINTS_H

#include "Behavior.h"
#include "memopt/Analysis/PointsTo.h"

#include <array>

namespace memopt::detail {

using Node = unsigned;
using CellId = ObjectId;

/// All that outside code holds. What flows into it escapes, and what flows out
/// of it is `kAllEscaped`.
constexpr Node kOutside = 0;
/// For a value that holds no pointer. No constraint on it is kept.
constexpr Node kNoNode = ~0u;

struct Signature {
  llvm::SmallVector<Node, 4> parameters;
  Node result = kNoNode;
  bool isVariadic = false;
};

struct Cell {
  /// One node for each `View`.
  std::array<Node, kViews> contents;
  /// Set for a function with a body.
  std::optional<Signature> body;
  /// Calling it runs outside code.
  bool runsOutside = false;
};

struct IndirectCall {
  Node callee;
  Signature operands;
};

struct Constraints {
  struct Pair {
    unsigned to, from;
    /// For loads and stores.
    View view = Values;
  };

  Node numNodes = 1;
  std::vector<Cell> cells;
  std::vector<Pair> addresses; ///< to holds the cell `from`
  std::vector<Pair> copies;    ///< to = from
  std::vector<Pair> loads;     ///< to = *from
  std::vector<Pair> stores;    ///< *to = from
  std::vector<IndirectCall> calls;
};

/// Calls `copy(to, from)` for each flow of a call of `body`, or of outside code
/// if that is null.
template <typename Copy>
void bindCall(const Signature &operands, const Signature *body, Copy &&copy) {
  auto flow = [&](Node to, Node from) {
    if (to != kNoNode && from != kNoNode)
      copy(to, from);
  };
  for (auto [index, argument] : llvm::enumerate(operands.parameters)) {
    if (body && index < body->parameters.size())
      flow(body->parameters[index], argument);
    else if (!body || body->isVariadic)
      flow(kOutside, argument);
  }
  flow(operands.result, body ? body->result : kOutside);
}

/// Calls `copy(to, from)` for each flow of a call of `body` from outside.
template <typename Copy>
void bindCallFromOutside(const Signature &body, Copy &&copy) {
  Signature outside{
      llvm::SmallVector<Node, 4>(body.parameters.size(), kOutside), kOutside};
  bindCall(outside, &body, copy);
}

/// The least solution. A set that holds `kAllEscaped` lists no escaped cell.
struct Solution {
  /// Nodes with one representative have one set.
  std::vector<Node> representatives;
  std::vector<ObjectSet> sets;
  ObjectSet escaped;

  const ObjectSet &get(Node node) const { return sets[representatives[node]]; }
};

Solution solve(const Constraints &constraints);
/// The same result, by applying every constraint until nothing changes.
Solution solveNaively(const Constraints &constraints);

/// The constraints of a module, and how its IR maps to them.
struct Problem {
  Constraints constraints;
  /// Object `i` is cell `i`.
  std::vector<Object> objects;
  llvm::DenseMap<mlir::Value, Node> nodes;
  llvm::DenseMap<mlir::Operation *, ObjectId> symbolObjects;
};

Problem buildProblem(mlir::ModuleOp module, const Symbols &symbols);

} // namespace memopt::detail

#endif // MEMOPT_LIB_ANALYSIS_CONSTRAINTS_H
