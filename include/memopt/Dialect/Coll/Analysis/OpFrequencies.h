//===- OpFrequencies.h - Loops, and how often each op runs ------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_ANALYSIS_OPFREQUENCIES_H
#define MEMOPT_DIALECT_COLL_ANALYSIS_OPFREQUENCIES_H

#include "memopt/Analysis/ControlFlow/Frequencies.h"
#include "memopt/Dialect/Coll/Analysis/LayoutAnalysis.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Pass/AnalysisManager.h"

namespace memopt::coll {

/// A way in which ops run repeatedly: a loop, or a whole function that is
/// recursive or has irreducible control flow. Every cycle of control lies in
/// one.
using Cycle = llvm::PointerUnion<const Loop *, mlir::Operation *>;

/// Joins the `Frequencies` of the functions that use collections, by how often
/// each is called. That is its entry count if a profile has given it one, and
/// else the sum over its calls. Only cost models may rely on the numbers; the
/// cycles are exact. It is an MLIR analysis.
class OpFrequencies {
public:
  OpFrequencies(mlir::ModuleOp module, mlir::AnalysisManager &analyses);

  double get(mlir::Block *block) const;
  double get(mlir::Operation *op) const { return get(op->getBlock()); }

  /// Returns the innermost loop round `op`, or null.
  const Loop *getLoop(mlir::Operation *op) const;
  /// Returns the innermost cycle round `op` in its function, or null.
  Cycle getCycle(mlir::Operation *op) const;
  /// Returns the next cycle out, or null.
  Cycle getParent(Cycle cycle) const;

  /// Returns true if `op` is in a cycle, or in a function that is called in
  /// one.
  bool repeats(mlir::Operation *op) const;

  /// Returns the ops that take time for each key up to the largest, if `assoc`
  /// is indexed by its keys.
  static llvm::SmallVector<mlir::Operation *> getSweeps(Part *assoc);

  /// Returns true if there is one such assoc, and none of those ops repeats.
  bool isSweptOnce(Part *assoc) const;

  /// Numbers the ops so that each comes after those that dominate it.
  unsigned getRank(mlir::Operation *op) const { return ranks.lookup(op); }

  /// Returns true if `position` seems to go up or down in small steps.
  bool isCounter(mlir::Value position) const;

  const mlir::DominanceInfo &getDominance() const { return dominance; }

private:
  struct Function {
    Function(mlir::Region &body, Frequencies::TripCountGuess guess)
        : graph(body, FlowGraph::Regions::All), loops(graph),
          frequencies(loops, guess, /*leastShare=*/0.5) {}

    FlowGraph graph;
    LoopInfo loops;
    Frequencies frequencies;
    double calls = 0;
    bool isCalledInCycle = false, isCycle = false;
  };

  /// Null if the function round `block` uses no collections.
  const Function *find(mlir::Block *block) const {
    return functionOf.lookup(block);
  }
  void countCalls();

  const LayoutAnalysis &layouts;
  mlir::DominanceInfo dominance;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<Function>> functions;
  llvm::DenseMap<mlir::Block *, const Function *> functionOf;
  llvm::DenseMap<mlir::Operation *, unsigned> ranks;
};

/// Looks through casts between integer types.
mlir::Value stripCasts(mlir::Value value);

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_ANALYSIS_OPFREQUENCIES_H
