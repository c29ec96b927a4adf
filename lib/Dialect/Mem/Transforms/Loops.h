//===- Loops.h - The loops of a flow graph ----------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_H

#include "FlowGraph.h"
#include "memopt/Analysis/Cost.h"
#include "llvm/ADT/SetVector.h"

namespace memopt::mem::detail {

/// A cycle with one way in, of blocks or of `scf`.
struct Loop {
  Loop *parent = nullptr;
  /// With those of inner loops, in reverse post-order. The header is first.
  llvm::SetVector<Node *> nodes;
  /// How many loops deep it is at most, itself included.
  unsigned height = 1;

  Node *getHeader() const { return nodes.front(); }
  bool contains(Node *node) const { return nodes.contains(node); }
  llvm::SmallVector<Edge, 1> getEntries() const;
  llvm::SmallVector<Edge> getExits() const;
  /// The `scf.for` or `scf.while`, or null.
  mlir::Operation *getOp() const;
};

/// How often each node of a loop runs for each iteration of it, at a guess.
using Frequencies = llvm::DenseMap<Node *, double>;

class Loops {
public:
  explicit Loops(FlowGraph &graph);

  /// Outer loops come before those in them. A loop that has too many levels of
  /// loops in it is left out, which keeps the time of a pass linear.
  llvm::ArrayRef<Loop *> get() const { return loops; }

  /// The innermost loop round `node`, if `get` lists it.
  const Loop *find(Node *node) const {
    const Loop *loop = innermost.lookup(node);
    return loop && loop->contains(node) ? loop : nullptr;
  }

  static bool canHavePreheader(const Loop &loop);
  /// A node that always goes on to the header, and that each entry passes.
  Node *getPreheader(const Loop &loop);

  Frequencies estimateFrequencies(const Loop &loop) const;
  static RegisterPressure estimatePressure(const Loop &loop);

private:
  double estimateWeight(Edge edge) const;

  FlowGraph &graph;
  std::deque<Loop> storage;
  llvm::SmallVector<Loop *> loops;
  llvm::DenseMap<Node *, Loop *> innermost;
};

/// Moves the arithmetic that does not change in a loop out of it, on demand.
class Invariants {
public:
  Invariants(const FlowGraph &graph, const Loop &loop)
      : graph(graph), loop(loop) {}

  bool isOutside(mlir::Value value) const {
    return !loop.contains(graph.findNode(value));
  }
  bool canHoist(mlir::ValueRange values) const;
  void hoist(mlir::ValueRange values, Node *preheader) const;

private:
  bool canHoist(mlir::Value value, unsigned &budget) const;

  const FlowGraph &graph;
  const Loop &loop;
};

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_H
