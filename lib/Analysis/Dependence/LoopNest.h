//===- LoopNest.h - The control flow that the dependence analysis sees -*- C++
//-*-===//

#ifndef MEMOPT_LIB_ANALYSIS_DEPENDENCE_LOOPNEST_H
#define MEMOPT_LIB_ANALYSIS_DEPENDENCE_LOOPNEST_H

#include "memopt/Analysis/ControlFlow/LoopInfo.h"
#include "memopt/Dialect/Mem/IR/Mem.h"

namespace memopt::loops {

/// Whether `op` has regions that the analysis does not look into.
inline bool hidesRegions(mlir::Operation *op) {
  return op->getNumRegions() && !isStructured(op) &&
         !(mem::isForeign(op) && getMemoryModel(op).onlyAccesses());
}

/// The shared analyses of one function. A scope is one of its loops or, if
/// null, all of it.
struct LoopNest {
  /// An op is analysed once for each loop round it. So a loop that holds a
  /// deeper nest than this is taken for a cycle of unknown form.
  static constexpr unsigned kMaxHeight = 16;

  explicit LoopNest(mlir::Region &body)
      : graph(body), loops(graph, kMaxHeight),
        ops(collectOps(graph.getNodes())) {}

  /// The ops of `scope` that can run, each after those that dominate it.
  llvm::ArrayRef<mlir::Operation *> getOps(const Loop *scope = nullptr) const {
    return scope ? scope->getOps() : ops;
  }
  template <typename T>
  static bool contains(const Loop *scope, T *inner) {
    return !scope || scope->contains(inner);
  }

  FlowGraph graph;
  LoopInfo loops;
  mlir::DominanceInfo dominance;

private:
  llvm::SmallVector<mlir::Operation *, 0> ops;
};

} // namespace memopt::loops

#endif // MEMOPT_LIB_ANALYSIS_DEPENDENCE_LOOPNEST_H
