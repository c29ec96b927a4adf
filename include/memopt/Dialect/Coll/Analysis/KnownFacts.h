//===- KnownFacts.h - What branches and loops tell of a place ---*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_ANALYSIS_KNOWNFACTS_H
#define MEMOPT_DIALECT_COLL_ANALYSIS_KNOWNFACTS_H

#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/IR/Dominance.h"

namespace memopt::coll {

/// What is known to hold where an op stands. In the body of `scf.for %i = %c0
/// to %n`, `%i` is less than `%n`. Behind a test of `coll.has %m[%k]`, that
/// element exists.
struct KnownFacts {
  KnownFacts(mlir::Operation *op, const mlir::DominanceInfo &dominance);

  struct Less {
    mlir::Value lhs, rhs;
    bool isSigned;
  };
  /// The last step of `path` exists in `base`.
  struct Exists {
    mlir::Value base;
    Path path;
  };
  llvm::SmallVector<Less> orders;
  llvm::SmallVector<Exists> elements;

private:
  void addLoop(mlir::Operation *loop);
};

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_ANALYSIS_KNOWNFACTS_H
