//===- Constraints.h - The points-to problem, without the IR ----*- C++ -*-===//
//
// The input of the points-to solver: the inclusion constraints of Andersen's
// analysis. A node is a set variable, and stands for an SSA value or for the
// contents of memory. Its members are places, each of which is an object and a
// set of byte offsets in it.
//
//     %p = llvm.alloca         address   p holds (slot, 0)
//     %q = getelementptr %p    shift     q holds each place of p, moved
//     llvm.store %v, %q        store     the memory at each place of q holds v
//     %w = llvm.load %q        load      w holds the memory at each place of q
//
// A load receives what each store that may overlap it has put in the same
// object.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_POINTSTO_CONSTRAINTS_H
#define MEMOPT_ANALYSIS_POINTSTO_CONSTRAINTS_H

#include "memopt/Analysis/Library/Behavior.h"
#include "memopt/Analysis/PointsTo/Places.h"

#include <array>

namespace memopt::detail {

using Node = unsigned;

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

/// What the solvers know of an object.
struct Cell {
  /// For each `View`, all that is stored anywhere in it.
  std::array<Node, kViews> contents;
  /// For a function with a body: that body, and then the copies of it that
  /// indirect calls have.
  llvm::SmallVector<Signature, 0> bodies;
  /// Calling it runs outside code.
  bool runsOutside = false;
};

struct IndirectCall {
  Node callee;
  Signature operands;
  /// For a function that has a copy for this call, its index in `bodies`.
  llvm::SmallVector<std::pair<ObjectId, unsigned>, 0> copies;
  mlir::Operation *origin;

  unsigned getBodyIndex(ObjectId function) const {
    for (auto [object, index] : copies)
      if (object == function)
        return index;
    return 0;
  }
};

/// Each `origin` is the op that the constraint comes from, for remarks.
struct Constraints {
  struct Pair {
    unsigned to, from;
    mlir::Operation *origin;
  };
  struct Shift {
    Node to, from;
    Offsets by;
    mlir::Operation *origin;
  };
  struct Transfer {
    Node pointer, value;
    Extent extent;
    View view;
    mlir::Operation *origin;
  };

  Node numNodes = 1;
  std::vector<Cell> cells;
  std::vector<Pair> addresses;  ///< to holds the start of the object `from`
  std::vector<Pair> copies;     ///< to = from
  std::vector<Shift> shifts;    ///< to = from + by
  std::vector<Transfer> loads;  ///< value = pointer[extent]
  std::vector<Transfer> stores; ///< pointer[extent] = value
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

/// Calls `copy(to, from)` for each flow of a call of `function` from outside.
template <typename Copy>
void bindCallFromOutside(const Cell &function, Copy &&copy) {
  for (const Signature &body : function.bodies) {
    Signature outside{
        llvm::SmallVector<Node, 4>(body.parameters.size(), kOutside), kOutside};
    bindCall(outside, &body, copy);
  }
}

/// Makes each shift that a pointer may go through again and again, such as the
/// `p++` of a loop, stand for any number of rounds.
void widenCycles(Constraints &constraints);

/// The work for each use of a pointer, here and in all that asks the analysis,
/// grows with its places.
constexpr unsigned kMaxPointees = 256;

/// The least solution in which the objects that `places` says are collapsed
/// are. A set that holds `kAllEscaped` lists no place in an escaped object.
struct Solution {
  Places places;
  /// Nodes with one representative have one set.
  std::vector<Node> representatives;
  std::vector<PlaceSet> sets;
  /// Every place in an escaped object.
  PlaceSet escaped;
  /// Nodes that were merged with the outside since they held too many places.
  /// It is the least solution only given copies both ways for these.
  std::vector<Node> crowded;

  const PlaceSet &get(Node node) const { return sets[representatives[node]]; }
  /// Brings `sets` into the form that is promised above.
  void normalize();
};

/// Starts from `places`, and collapses more objects where that saves work.
/// Fails if it would take more than `budget` steps.
std::optional<Solution> solve(const Constraints &constraints, Places places,
                              uint64_t budget);
/// The same result, given its places, by applying every constraint until
/// nothing changes.
Solution solveNaively(const Constraints &constraints, Places places);

} // namespace memopt::detail

#endif // MEMOPT_ANALYSIS_POINTSTO_CONSTRAINTS_H
