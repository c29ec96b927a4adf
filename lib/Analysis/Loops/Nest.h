//===- Nest.h - A function's loops, whatever their form ---------*- C++ -*-===//
//
// The only part of the loop analysis that tells branches from regions.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_ANALYSIS_LOOPS_NEST_H
#define MEMOPT_LIB_ANALYSIS_LOOPS_NEST_H

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Support/Ops.h"
#include "mlir/IR/Dominance.h"

#include <deque>

namespace memopt::loops {

/// A condition, and the value that it is known to have.
struct Guard {
  mlir::Value condition;
  bool holds;
  bool operator==(const Guard &) const = default;
};

/// A value that a loop carries. `first` and `next` are null if edges differ.
struct Recurrence {
  mlir::Value value, first, next;
};

struct Exit {
  mlir::Operation *branch;
  /// Set if each iteration makes this test, and goes on only if it holds.
  std::optional<Guard> stays;
};

struct Loop {
  /// The `scf` op, or the branch of a back edge.
  mlir::Operation *op;
  mlir::Block *header;
  const Loop *parent;
  unsigned depth;
  unsigned backEdges = 1;
  llvm::SmallVector<Recurrence> recurrences;
  /// An `scf.for` has none.
  llvm::SmallVector<Exit, 1> exits;
  /// Those of inner loops included, each after the ops that dominate it.
  llvm::SmallVector<mlir::Operation *, 0> ops;
};

/// Whether `op` has regions that the analysis does not look into.
bool hidesRegions(mlir::Operation *op);
using memopt::detail::isDebugOp;

/// The operands that a block argument or the result of an `scf` op merges.
/// Empty for any other value.
llvm::SmallVector<mlir::OpOperand *> getIncoming(mlir::Value value);
/// The merges that `use` passes its value to.
llvm::SmallVector<mlir::Value, 2> getReceivers(mlir::OpOperand &use);
/// Looks through merges of a single value.
mlir::Value resolve(mlir::Value value);

class Nest {
public:
  explicit Nest(mlir::LLVM::LLVMFuncOp function);

  /// Each comes before the loops in it.
  const std::deque<Loop> &getLoops() const { return loops; }
  /// The ops that can run, in the order of `Loop::ops`.
  llvm::ArrayRef<mlir::Operation *> getOps() const { return ops; }
  /// Whether a cycle is no `Loop`: it has several entries, or holds too many.
  bool hasUnlistedCycle() const { return hasUnlisted; }

  const Loop *getLoop(mlir::Block *block) const {
    return innermost.lookup(block);
  }
  /// A null loop stands for the whole function.
  static bool contains(const Loop *outer, const Loop *inner);
  bool contains(const Loop *loop, mlir::Block *block) const {
    return contains(loop, getLoop(block));
  }

  /// The tests that control has passed to reach `block`, the nearest first.
  llvm::SmallVector<Guard> getGuards(mlir::Block *block) const;
  bool dominates(mlir::Operation *first, mlir::Operation *second) const {
    return dominance.properlyDominates(first, second);
  }

private:
  Loop &addLoop(mlir::Operation *op, mlir::Block *header, const Loop *parent);
  void visitRegion(mlir::Region &region, Loop *around);
  void visitBlock(mlir::Block &block, Loop *around);
  void findEdges(Loop &loop, llvm::ArrayRef<mlir::Block *> blocks);
  void findRecurrences(Loop &loop);

  mutable mlir::DominanceInfo dominance;
  std::deque<Loop> loops;
  llvm::DenseMap<mlir::Block *, Loop *> innermost;
  llvm::SmallVector<mlir::Operation *, 0> ops;
  bool hasUnlisted = false;
};

} // namespace memopt::loops

#endif // MEMOPT_LIB_ANALYSIS_LOOPS_NEST_H
