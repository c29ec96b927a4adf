//===- BlockArguments.h - Add and remove phis -------------*- C++ -*-===//

#ifndef MEMOPT_TRANSFORMS_BLOCKARGUMENTS_H
#define MEMOPT_TRANSFORMS_BLOCKARGUMENTS_H

#include "memopt/Analysis/ControlFlow/Phis.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace memopt {

/// Lets `edit` change the operands that `branch` passes to each successor. It
/// takes linear time, which editing a wide switch edge by edge does not.
void editSuccessorOperands(
    mlir::BranchOpInterface branch,
    llvm::function_ref<void(mlir::Block *,
                            llvm::SmallVectorImpl<mlir::Value> &)>
        edit);

/// Erases the arguments of the blocks of `region` that `shouldErase` picks, and
/// the operands for them. Their blocks must have editable arguments, and they
/// no uses but as such operands.
void eraseBlockArguments(
    mlir::Region &region,
    llvm::function_ref<bool(mlir::BlockArgument)> shouldErase);

/// Puts the edges into each block back in their order, when it goes out of
/// scope. Replacing a branch changes that order, and export lists a phi's
/// inputs in it.
class EdgeOrderGuard {
public:
  explicit EdgeOrderGuard(mlir::Region &region);
  EdgeOrderGuard(const EdgeOrderGuard &) = delete;
  ~EdgeOrderGuard();

private:
  llvm::SmallVector<mlir::Block *> merges;
  /// By the source of an edge and its index there.
  llvm::DenseMap<std::pair<mlir::Block *, unsigned>, unsigned> positions;
};

/// Erases the operands of `op` that `erased` marks, and shrinks their segments.
void eraseOperands(mlir::Operation *op, const llvm::BitVector &erased);

/// Makes an op like `op` with other result types, and moves the regions to it.
/// The caller replaces `op`.
mlir::Operation *moveToNewOp(mlir::OpBuilder &builder, mlir::Operation *op,
                             mlir::TypeRange resultTypes);

/// Replaces each block argument that `filter` picks and that always has one
/// value, or the value of another argument of its block. Returns whether any.
bool removeRedundantArguments(mlir::FunctionOpInterface function,
                              llvm::function_ref<bool(mlir::Value)> filter);

/// Erases the results and region arguments of the structured op `op` that are
/// dead, with the operands for them. Where those share an operand, both must
/// be. They may have no uses but as operands that go too.
void eraseRegionInputs(mlir::Operation *op,
                       llvm::function_ref<bool(mlir::Value)> isDead);

/// Replaces the results and region arguments of the structured op `op` that
/// `filter` picks and that always have one value. Returns whether any.
bool removeRedundantRegionInputs(mlir::Operation *op,
                                 llvm::function_ref<bool(mlir::Value)> filter);

} // namespace memopt

#endif // MEMOPT_TRANSFORMS_BLOCKARGUMENTS_H
