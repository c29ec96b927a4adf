//===- EditableFlowGraph.h - Change a function along with its flow graph -*- C++
//-*-===//

#ifndef MEMOPT_TRANSFORMS_EDITABLEFLOWGRAPH_H
#define MEMOPT_TRANSFORMS_EDITABLEFLOWGRAPH_H

#include "memopt/Analysis/ControlFlow/LoopInfo.h"

namespace memopt {

/// A flow graph that stays true while edges are split and phis are added.
class EditableFlowGraph : public FlowGraph {
public:
  explicit EditableFlowGraph(mlir::Region &body) : FlowGraph(body) {}
  ~EditableFlowGraph();

  /// What has become of `value`. Adding a result to an op makes a new op.
  mlir::Value getCurrent(mlir::Value value) const;
  FlowNode *findNode(mlir::Value value) const {
    return FlowGraph::findNode(getCurrent(value));
  }

  /// Whether the edge can be given a block of its own.
  static bool canSplit(FlowEdge edge);
  /// Leads `edges`, which have one target, through a new node.
  FlowNode *split(llvm::ArrayRef<FlowEdge> edges);
  /// Whether `getNodeBefore` works. It does for an edge that it need not split.
  static bool canInsertOn(FlowEdge edge);
  /// A node that always goes on to the target of `edge`, by that edge.
  FlowNode *getNodeBefore(FlowEdge edge);

  static bool canHavePreheader(const Loop &loop);
  /// A node that always goes on to the header, and that each entry passes.
  FlowNode *getPreheader(const Loop &loop);

  /// Whether `values` are defined outside `loop`, or by a few ops in it that
  /// `hoist` can move out.
  bool canHoist(mlir::ValueRange values, const Loop &loop) const;
  void hoist(mlir::ValueRange values, const Loop &loop,
             FlowNode *preheader) const;

  /// Adds a phi to `node`, which starts or follows a region. `filler` is
  /// appended to the operands of the senders, for the caller to replace. In a
  /// loop, the last sender may now feed a second node: this returns its new phi
  /// too.
  std::pair<mlir::Value, mlir::Value> addInput(FlowNode *node,
                                               mlir::Value filler);
  /// Makes the branch that ends `block` one that can pass tokens.
  void allowTokens(mlir::Block *block);

private:
  mlir::Value addResult(mlir::Operation *op, mlir::Type type);

  /// Replaced ops live on, so that their results can still be looked up.
  llvm::DenseMap<mlir::Operation *, mlir::Operation *> replaced;
};

} // namespace memopt

#endif // MEMOPT_TRANSFORMS_EDITABLEFLOWGRAPH_H
