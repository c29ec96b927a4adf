//===- LiveRange.h - Where one value is still needed ------------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_ANALYSIS_LIVERANGE_H
#define MEMOPT_DIALECT_COLL_ANALYSIS_LIVERANGE_H

#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace memopt::coll {

/// The liveness of one value in the blocks of its region. It costs time in
/// proportion to the range, so it can be built again after each rewrite.
class LiveRange {
public:
  /// The uses of `aliases`, whose definitions `value` dominates, count as uses
  /// of `value`.
  explicit LiveRange(mlir::Value value,
                     llvm::ArrayRef<mlir::Value> aliases = {});

  /// Returns the defining block, then those on entry to which the value lives.
  llvm::ArrayRef<mlir::Block *> getBlocks() const {
    return blocks.getArrayRef();
  }

  bool isLiveIn(mlir::Block *block) const;
  bool isLiveOut(mlir::Block *block) const;
  bool isLiveAfter(mlir::Operation *op) const;

  /// Returns the last op in `block` that uses the value, or null.
  mlir::Operation *getLastUser(mlir::Block *block) const;

  /// Returns the uses that may see the value after `op` has run, nearest first.
  /// In a loop, those of `op` itself may be among them.
  llvm::SmallVector<mlir::OpOperand *>
  getUsesAfter(mlir::Operation *op, size_t most = SIZE_MAX) const;

private:
  struct Use {
    /// The user, or the op in the value's region that holds it.
    mlir::Operation *op;
    mlir::OpOperand *operand;
  };

  bool isDefinedAt(mlir::Operation *op) const;

  mlir::Value value;
  llvm::SetVector<mlir::Block *> blocks;
  /// In the order of the ops.
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<Use, 2>> uses;
};

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_ANALYSIS_LIVERANGE_H
