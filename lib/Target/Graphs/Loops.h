//===- Loops.h - The loops of a function, numbered --------------*- C++ -*-===//

#ifndef MEMOPT_LIB_TARGET_GRAPHS_LOOPS_H
#define MEMOPT_LIB_TARGET_GRAPHS_LOOPS_H

#include "Graph.h"
#include "mlir/IR/Dominance.h"

namespace memopt::graphs {

/// The blocks of `region` in reverse post-order, then the unreachable ones.
llvm::SmallVector<mlir::Block *> orderBlocks(mlir::Region &region);

/// A natural loop of blocks, or an op that repeats its regions.
struct Loop {
  mlir::Operation *op = nullptr;
  /// The header comes first.
  llvm::SmallVector<mlir::Block *> blocks;
  /// The loop of blocks round it in the same region.
  unsigned parent = kNone;
};

/// A loop comes before those in it, and otherwise in the order of the text.
class Loops {
public:
  explicit Loops(mlir::Operation *function);

  llvm::ArrayRef<Loop> getAll() const { return loops; }
  /// The innermost loop of its region that holds `block`, or `kNone`.
  unsigned find(mlir::Block *block) const {
    return ofBlock.lookup_or(block, kNone);
  }
  unsigned find(mlir::Operation *op) const { return ofOp.lookup_or(op, kNone); }

  mlir::Location getLoc(unsigned index) const;
  /// `loop 2 · file.c:12 · cost 45 · 5+2 registers`.
  std::string describe(unsigned index) const;

private:
  void collect(mlir::Region &region, mlir::DominanceInfo &dominance);

  std::vector<Loop> loops;
  llvm::DenseMap<mlir::Block *, unsigned> ofBlock;
  llvm::DenseMap<mlir::Operation *, unsigned> ofOp;
};

} // namespace memopt::graphs

#endif // MEMOPT_LIB_TARGET_GRAPHS_LOOPS_H
