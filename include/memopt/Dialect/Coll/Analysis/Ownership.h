//===- Ownership.h - Which values own their storage -------------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_ANALYSIS_OWNERSHIP_H
#define MEMOPT_DIALECT_COLL_ANALYSIS_OWNERSHIP_H

#include "memopt/Dialect/Coll/Analysis/Calls.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace memopt::coll {

/// Returns the values with storage that the blocks of `function` define.
llvm::SmallVector<mlir::Value>
getStorageValues(mlir::FunctionOpInterface function);

/// Returns true if `value` is a `coll.new` without sizes.
bool isZeroValue(mlir::Value value);

/// Sorts the values with storage of a module into owners, which must be
/// consumed or freed once, and borrowers, which share the storage of others.
/// The functions must be plain blocks, all reachable.
class Ownership {
public:
  explicit Ownership(mlir::ModuleOp module);

  Calls &getCalls() { return calls; }

  bool isOwner(mlir::Value value) const;

  /// Returns true if the op takes over the operand's storage.
  bool consumes(mlir::OpOperand &use) const;

  /// Returns the operands that flow into `argument` by branches or direct
  /// calls.
  llvm::SmallVector<mlir::OpOperand *>
  getIncoming(mlir::BlockArgument argument) const;

  /// Maps each value that lends storage to all that may borrow from it,
  /// directly or not. A lender is an owner, a function's argument, or a
  /// `coll.ref.read`, and dominates its borrowers.
  using Loans = llvm::MapVector<mlir::Value, llvm::SmallVector<mlir::Value>>;

  /// Returns the loans in `function`. A block argument that would outlive a
  /// lender's scope becomes an owner.
  Loans computeLoans(mlir::FunctionOpInterface function);

  /// Makes a block argument an owner, with those that flow into it.
  void makeOwner(mlir::BlockArgument argument);

private:
  Calls calls;
  llvm::DenseSet<mlir::Value> owningArguments;
  /// Once set, no further function argument becomes an owner.
  bool signaturesAreFixed = false;
};

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_ANALYSIS_OWNERSHIP_H
