//===- LoopNumbers.h - The loops of a function, numbered --------*- C++ -*-===//

#ifndef MEMOPT_LIB_TARGET_GRAPHVIZ_LOOPNUMBERS_H
#define MEMOPT_LIB_TARGET_GRAPHVIZ_LOOPNUMBERS_H

#include "Graph.h"
#include "memopt/Analysis/ControlFlow/LoopInfo.h"

namespace memopt::graphs {

/// The blocks of `region` in reverse post-order, then the unreachable ones.
llvm::SmallVector<mlir::Block *> orderBlocks(mlir::Region &region);

/// A loop comes before those in it, and otherwise in the order of the text.
class LoopNumbers {
public:
  explicit LoopNumbers(mlir::Operation *function);

  llvm::ArrayRef<const Loop *> getAll() const { return loops; }
  /// The innermost loop of its region that holds `block`, or `kNone`.
  unsigned find(mlir::Block *block) const {
    return ofBlock.lookup_or(block, kNone);
  }
  unsigned find(mlir::Operation *op) const { return ofOp.lookup_or(op, kNone); }

  /// The loop of blocks round `loop` in the same region, or `kNone`.
  unsigned getParent(const Loop &loop) const;

  mlir::Location getLoc(unsigned index) const;
  /// `loop 2 · file.c:12 · cost 45 · 5+2 registers`.
  std::string describe(unsigned index) const;

private:
  void collect(mlir::Region &region);

  std::optional<FlowGraph> graph;
  std::optional<LoopInfo> info;
  std::vector<const Loop *> loops;
  llvm::DenseMap<mlir::Block *, unsigned> ofBlock;
  llvm::DenseMap<mlir::Operation *, unsigned> ofOp;
};

} // namespace memopt::graphs

#endif // MEMOPT_LIB_TARGET_GRAPHVIZ_LOOPNUMBERS_H
