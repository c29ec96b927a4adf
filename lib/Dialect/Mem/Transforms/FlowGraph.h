//===- FlowGraph.h - One graph for blocks and for scf -----------*- C++ -*-===//
//
// An op such as `scf.if` or `scf.for` cuts its block in two, and its regions
// lie on the way from one part to the other. Its results are then to the second
// part what arguments are to a block. So each pass is written once.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_FLOWGRAPH_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_FLOWGRAPH_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include <deque>

namespace memopt::mem::detail {

struct Node;

struct Edge {
  Node *from, *to;
  /// Among the successors of a branch.
  unsigned index;

  bool operator==(const Edge &) const = default;
  bool isBranch() const;
  /// Whether it closes a cycle.
  bool goesBack() const;
  /// The op whose operands it passes.
  mlir::Operation *getSender() const;
  /// What it passes for `input`, or null if that is not an operand.
  mlir::Value getPassed(mlir::Value input) const;
};

/// Ops that run one after the other.
struct Node {
  mlir::Block *block;
  /// The op with regions that it follows, or null at the start of the block.
  mlir::Operation *after;
  /// A terminator, or an op with regions.
  mlir::Operation *end;
  /// Only edges that can be reached.
  llvm::SmallVector<Edge, 2> incoming, outgoing;
  /// In reverse post-order. A node that splits edges has their target's.
  unsigned order = 0;

  /// Without `end`.
  llvm::iterator_range<mlir::Block::iterator> getOps() const {
    return {after ? std::next(after->getIterator()) : block->begin(),
            end->getIterator()};
  }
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
  /// Whether `FlowGraph::addInput` or a block argument can merge values here.
  bool canMerge() const;
};

/// Whether the graph goes through the regions of `op`.
bool isStructured(mlir::Operation *op);

class FlowGraph {
public:
  explicit FlowGraph(mlir::LLVM::LLVMFuncOp function);
  FlowGraph(const FlowGraph &) = delete;
  ~FlowGraph();

  mlir::LLVM::LLVMFuncOp getFunction() const { return function; }
  /// Those that can be reached, in reverse post-order, then the added ones.
  llvm::ArrayRef<Node *> getNodes() const { return nodes; }
  /// Null if the value is defined in no node that can be reached.
  Node *findNode(mlir::Value value) const;
  /// False if some op has regions that the graph does not go through.
  bool isComplete() const { return complete; }
  bool hasCycle() const { return cyclic; }
  /// Not for added nodes.
  bool dominates(const Node *first, const Node *second) const;

  /// Whether the edge can be given a block of its own.
  static bool canSplit(Edge edge);
  /// Leads `edges`, which have one target, through a new node.
  Node *split(llvm::ArrayRef<Edge> edges);
  /// Whether `getNodeBefore` works. It does for an edge that it need not split.
  static bool canInsertOn(Edge edge);
  /// A node that always goes on to the target of `edge`, by that edge.
  Node *getNodeBefore(Edge edge);

  /// Adds an input to `node`, which starts or follows a region. `filler` is
  /// appended to the operands of the senders, for the caller to replace. In a
  /// loop, the last sender may now feed a second node: this returns its new
  /// input too.
  std::pair<mlir::Value, mlir::Value> addInput(Node *node, mlir::Value filler);
  /// Makes the branch that ends `block` one that can pass tokens.
  void allowTokens(mlir::Block *block);
  /// What has become of `value`. Adding a result makes a new op.
  mlir::Value getCurrent(mlir::Value value) const;

private:
  void addNodes(mlir::Region &region);
  void addEdges(Node *node);
  void findDominators();
  mlir::Value addResult(mlir::Operation *op, mlir::Type type);

  mlir::LLVM::LLVMFuncOp function;
  std::deque<Node> storage;
  llvm::SmallVector<Node *> nodes;
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<Node *, 1>> byBlock;
  llvm::DenseMap<mlir::Operation *, std::pair<Node *, Node *>> around;
  /// By `Node::order`: its range of numbers in the dominator tree.
  llvm::SmallVector<std::pair<unsigned, unsigned>> subtrees;
  /// Replaced ops live on, so that their results can still be looked up.
  llvm::DenseMap<mlir::Operation *, mlir::Operation *> replaced;
  bool complete = true, cyclic = false;
};

/// Puts each `scf.for` that may not run at all into an `scf.if`, so that there
/// is a place for what must be done only if it runs. The destructor takes away
/// those that were not used.
class LoopGuards {
public:
  explicit LoopGuards(mlir::LLVM::LLVMFuncOp function);
  LoopGuards(const LoopGuards &) = delete;
  ~LoopGuards();

private:
  llvm::SmallVector<mlir::Operation *> tests;
};

/// Whether `op` is an `scf.for` whose body is sure to run.
bool runsAtLeastOnce(mlir::Operation *op);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_FLOWGRAPH_H
