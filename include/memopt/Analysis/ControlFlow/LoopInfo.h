//===- LoopInfo.h - The natural loops of a flow graph -----------*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_CONTROLFLOW_LOOPINFO_H
#define MEMOPT_ANALYSIS_CONTROLFLOW_LOOPINFO_H

#include "memopt/Analysis/ControlFlow/FlowGraph.h"
#include "memopt/Analysis/ControlFlow/Guards.h"

namespace memopt {

class LoopInfo;

/// A phi of a loop's header: a value that the loop carries.
struct Recurrence {
  mlir::Value value;
  /// What it receives on entry, and on the back edges. Both are null if several
  /// entries or back edges pass different values.
  mlir::Value first, next;
};

/// A branch that may leave a loop.
struct LoopExit {
  mlir::Operation *branch;
  /// Set if each iteration makes this test, and goes on only if it holds.
  std::optional<Guard> stays;
};

/// A cycle with one way in, made of blocks or of an op's regions. What it lists
/// is computed when it is first asked for, so a deep nest costs little.
class Loop {
public:
  Loop(const LoopInfo &info, FlowNode *header) : info(info), header(header) {}

  const Loop *getParent() const { return parent; }
  /// The number of loops round it.
  unsigned getDepth() const { return depth; }
  /// The levels of loops in it, itself included. An innermost loop has 1.
  unsigned getHeight() const { return height; }

  FlowNode *getHeader() const { return header; }
  mlir::Block *getHeaderBlock() const { return header->block; }
  /// The op whose regions it repeats, such as an `scf.for`. It is null for a
  /// loop of blocks.
  mlir::Operation *getRegionOp() const;
  /// The op that has the loop's location and hints: that op, or else the branch
  /// of the last back edge.
  mlir::Operation *getAnchor() const;
  /// The op that every entry passes: that op, or else the only branch into the
  /// header from outside. It is null if there are several.
  mlir::Operation *getEntryOp() const;

  /// A loop contains itself, and all that its inner loops do.
  bool contains(const Loop *inner) const {
    return inner && inner->number >= number && inner->number < number + size;
  }
  bool contains(FlowNode *node) const;
  bool contains(mlir::Block *block) const;
  bool contains(mlir::Operation *op) const { return contains(op->getBlock()); }
  bool contains(mlir::Value value) const {
    return contains(value.getParentBlock());
  }

  /// In reverse post-order, so the header is first.
  llvm::ArrayRef<FlowNode *> getNodes() const;
  /// Each comes after the ops that dominate it.
  llvm::ArrayRef<mlir::Operation *> getOps() const;
  /// The blocks of `getNodes` that are in the header's region.
  llvm::SmallVector<mlir::Block *> getBlocks() const;
  /// The nodes that no inner loop holds, and the headers of its direct inner
  /// loops, in reverse post-order.
  llvm::ArrayRef<FlowNode *> getOutline() const { return outline; }

  llvm::SmallVector<FlowEdge, 1> getEntryEdges() const;
  llvm::SmallVector<FlowEdge, 1> getBackEdges() const;
  llvm::SmallVector<FlowEdge> getExitEdges() const;
  /// The exits that a branch or an `scf.condition` decides on, but for those to
  /// a bare `llvm.unreachable`. An `scf.for` has none.
  llvm::ArrayRef<LoopExit> getExits() const;
  /// Tokens are left out.
  llvm::ArrayRef<Recurrence> getRecurrences() const;

private:
  friend class LoopInfo;

  const LoopInfo &info;
  FlowNode *header;
  Loop *parent = nullptr;
  unsigned depth = 0, height = 1;
  /// Its position in a preorder of all loops, and the loops in it.
  unsigned number = 0, size = 1;
  llvm::SmallVector<FlowNode *> outline;
  mutable llvm::SmallVector<FlowNode *, 0> nodes;
  mutable llvm::SmallVector<mlir::Operation *, 0> ops;
  mutable std::optional<llvm::SmallVector<LoopExit, 1>> exits;
  mutable std::optional<llvm::SmallVector<Recurrence, 2>> recurrences;
};

/// It knows no node that is added to the graph later. It may be used by one
/// thread at a time.
class LoopInfo {
public:
  /// Loops that are higher than `maxHeight` are left out. That keeps a client
  /// linear which looks at each op once for each loop round it.
  explicit LoopInfo(const FlowGraph &graph, unsigned maxHeight = ~0u);
  LoopInfo(const LoopInfo &) = delete;

  const FlowGraph &getGraph() const { return graph; }
  /// By their headers' order, so each comes before the loops in it.
  llvm::ArrayRef<const Loop *> getLoops() const { return loops; }
  /// Like `Loop::getOutline`, for the whole graph.
  llvm::ArrayRef<FlowNode *> getOutline() const { return outline; }

  /// The innermost loop round `node`, or null.
  const Loop *getLoopFor(FlowNode *node) const {
    return node && node->number < innermost.size() ? innermost[node->number]
                                                   : nullptr;
  }
  const Loop *getLoopFor(mlir::Block *block) const {
    return getLoopFor(graph.findEnclosingNode(block));
  }

  /// Whether some cycle is no `Loop`: it is irreducible, or too high.
  bool hasOtherCycle() const { return otherCycle; }

private:
  void findLoops();

  const FlowGraph &graph;
  std::deque<Loop> storage;
  llvm::SmallVector<const Loop *> loops;
  llvm::SmallVector<FlowNode *> outline;
  /// By `FlowNode::number`.
  std::vector<Loop *> innermost;
  bool otherCycle = false;
};

/// Returns false only if `body` has no cycle and no op with regions. This is
/// much cheaper than a `LoopInfo`, and most functions have no loop.
bool mayHaveLoop(mlir::Region &body);

} // namespace memopt

#endif // MEMOPT_ANALYSIS_CONTROLFLOW_LOOPINFO_H
