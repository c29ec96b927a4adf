//===- FlowGraph.h - One control-flow graph over blocks and regions -*- C++
//-*-===//
//
// An op such as `scf.if` cuts its block in two, and its regions lie on the way
// from one part to the other:
//
//     A
//     %r = scf.if %c { B } else { C }
//     D
//
// has the edges A -> B, A -> C, B -> D and C -> D, and `%r` is a phi of D.
//
// So an analysis or a pass is written once for branches and for regions.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_CONTROLFLOW_FLOWGRAPH_H
#define MEMOPT_ANALYSIS_CONTROLFLOW_FLOWGRAPH_H

#include "memopt/Analysis/ControlFlow/Guards.h"
#include "memopt/Analysis/ControlFlow/Phis.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/Operation.h"

#include <deque>
#include <memory>

namespace memopt {

class FlowGraph;
struct FlowNode;

struct FlowEdge {
  FlowNode *from, *to;
  /// Its position among the outgoing edges of `from`.
  unsigned index;

  bool operator==(const FlowEdge &) const = default;
  /// Whether it leads from block to block, and not into or out of a region.
  bool isBranch() const;
  /// Whether it goes backwards in reverse post-order, and so closes a cycle.
  bool goesBack() const;
  /// The op whose operands it passes.
  mlir::Operation *getSender() const;
  /// What it passes to `input`, a phi of `to`. It is null if that is no
  /// operand.
  mlir::Value getPassed(mlir::Value input) const;
  /// The condition on which it is taken, if its source tests one.
  std::optional<Guard> getGuard() const;
  /// Whether it is taken only if `pointer` is null.
  bool needsNull(mlir::Value pointer) const;
};

/// A basic block of the graph: ops that run one after the other.
struct FlowNode {
  FlowGraph *graph;
  mlir::Block *block;
  /// The op with regions that it follows, or null at the start of the block.
  mlir::Operation *after;
  /// A terminator, or an op with regions.
  mlir::Operation *end;
  /// Only the edges that can be reached.
  llvm::SmallVector<FlowEdge, 2> incoming, outgoing;
  /// Its position in reverse post-order. A node that splits edges has their
  /// target's.
  unsigned order = 0;
  /// Its position in the order of creation.
  unsigned number = 0;

  /// Its ops, without `end`.
  llvm::iterator_range<mlir::Block::iterator> getOps() const {
    return {after ? std::next(after->getIterator()) : block->begin(),
            end->getIterator()};
  }
  /// Its phis.
  mlir::ValueRange getInputs() const {
    return after ? mlir::ValueRange(after->getResults())
                 : mlir::ValueRange(block->getArguments());
  }
  bool isInput(mlir::Value value) const {
    return value.getDefiningOp() == after && value.getParentBlock() == block;
  }
  /// Whether one of its ops defines `value`, which is known at its end.
  bool computes(mlir::Value value) const {
    mlir::Operation *op = value.getDefiningOp();
    return op && op->getBlock() == block &&
           (!after || after->isBeforeInBlock(op));
  }
  /// Whether a phi can be added to it.
  bool canMerge() const;

  // LLVM's dominator tree calls these two.
  FlowGraph *getParent() const { return graph; }
  void printAsOperand(llvm::raw_ostream &stream, bool) const {
    stream << order;
  }
};

class FlowGraph {
public:
  /// The ops whose regions the graph goes through. Any other op is opaque.
  enum class Regions {
    /// Those for which `isStructured` holds.
    Structured,
    /// All. The regions of an op that is not structured may be skipped, and may
    /// repeat unless its interface says otherwise.
    All
  };

  /// `body` must not be empty.
  explicit FlowGraph(mlir::Region &body, Regions regions = Regions::Structured);
  FlowGraph(const FlowGraph &) = delete;
  ~FlowGraph();

  mlir::Region &getBody() const { return body; }
  /// Those that can be reached, in reverse post-order, then the added ones.
  llvm::ArrayRef<FlowNode *> getNodes() const { return nodes; }
  FlowNode &front() const { return *nodes.front(); }
  /// Every `FlowNode::number` is less than this.
  unsigned getNumberLimit() const { return storage.size(); }

  /// The node that starts `block`. It is null if the block cannot be reached,
  /// or is in an opaque op.
  FlowNode *findNode(mlir::Block *block) const;
  /// The node that starts the nearest block round `block` that has one, or
  /// null.
  FlowNode *findEnclosingNode(mlir::Block *block) const;
  /// The node that defines `value`, or null if its block has none.
  FlowNode *findNode(mlir::Value value) const;

  /// Whether no op with regions is opaque, but for `mem.wrap`, whose tokens sum
  /// up what it holds.
  bool isComplete() const { return complete; }
  bool hasCycle() const { return cyclic; }
  /// Neither node may be an added one.
  bool dominates(const FlowNode *first, const FlowNode *second) const;

protected:
  FlowNode *createNode(mlir::Block *block, mlir::Operation *after,
                       mlir::Operation *end);

  llvm::SmallVector<FlowNode *> nodes;
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<FlowNode *, 1>> byBlock;
  /// For an op with regions, the node that it ends and the one that follows it.
  llvm::DenseMap<mlir::Operation *, std::pair<FlowNode *, FlowNode *>> around;

private:
  struct DominatorTree;

  void addNodes(mlir::Region &region, Regions regions);
  void addEdges(FlowNode *node);

  mlir::Region &body;
  std::deque<FlowNode> storage;
  /// It is computed when it is first needed.
  mutable std::unique_ptr<DominatorTree> dominators;
  bool complete = true, cyclic = false;
};

/// The ops of `nodes`, with their ends.
llvm::SmallVector<mlir::Operation *, 0>
collectOps(llvm::ArrayRef<FlowNode *> nodes);

/// Whether `op`, a counted loop, is sure to run its body.
bool runsAtLeastOnce(mlir::Operation *op);

/// The condition on which `op`, an `affine.for`, runs its body, and the
/// operands of that set.
std::pair<mlir::IntegerSet, llvm::SmallVector<mlir::Value>>
getEntryCondition(mlir::Operation *op);

} // namespace memopt

#endif // MEMOPT_ANALYSIS_CONTROLFLOW_FLOWGRAPH_H
