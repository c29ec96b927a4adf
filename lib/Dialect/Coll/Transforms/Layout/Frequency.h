//===- Frequency.h - Loops, and how often each op runs ----------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_FREQUENCY_H
#define MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_FREQUENCY_H

#include "Flow.h"
#include "mlir/IR/Dominance.h"

namespace memopt::coll {

/// A way in which ops run repeatedly. Every cycle of control lies in one.
struct Cycle {
  /// The next cycle out, in the same function.
  const Cycle *parent = nullptr;
  /// The block that starts each round. It is null for the cycle that stands for
  /// all of a function that is recursive, or has irreducible control flow.
  mlir::Block *header = nullptr;
  /// The loop op, or the only branch into the header from outside, or null.
  mlir::Operation *entry = nullptr;
};

/// Guesses how often each op runs, for one call of a function whose callers are
/// not known. Only cost models may rely on the guesses; the cycles are exact.
class Frequency {
public:
  explicit Frequency(const Flow &flow);

  double get(mlir::Block *block) const;
  double get(mlir::Operation *op) const { return get(op->getBlock()); }

  /// Returns the innermost cycle round `op` in its function, or null.
  const Cycle *getCycle(mlir::Operation *op) const;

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
  struct Context {
    double weight = 0;
    const Cycle *cycle = nullptr;
    mlir::Operation *function = nullptr;
  };
  struct Function {
    double calls = 0;
    bool isCalledInCycle = false, isCycle = false;
    Cycle whole;
  };

  void weighRegion(mlir::Region &region, Context outer);
  void weighBlock(mlir::Block *block, Context context);
  void weighCalls(const Calls &calls);

  const Flow &flow;
  mlir::DominanceInfo dominance;
  std::deque<Cycle> cycles;
  llvm::DenseMap<mlir::Block *, Context> contexts;
  llvm::DenseMap<mlir::Operation *, Function> functions;
  llvm::DenseMap<mlir::Operation *, unsigned> ranks;
};

/// Looks through casts between integer types.
mlir::Value stripCasts(mlir::Value value);

} // namespace memopt::coll

#endif // MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_FREQUENCY_H
