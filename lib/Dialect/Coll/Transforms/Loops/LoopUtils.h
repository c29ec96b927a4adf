//===- LoopUtils.h - What the loop passes share -----------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LOOPS_LOOPUTILS_H
#define MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LOOPS_LOOPUTILS_H

#include "memopt/Dialect/Coll/Analysis/KnownFacts.h"
#include "memopt/Dialect/Coll/Analysis/OpFrequencies.h"
#include "memopt/Dialect/Coll/Transforms/LayoutPass.h"
#include "memopt/Dialect/Coll/Transforms/LoopPasses.h"

namespace memopt::coll {

/// Whether `loop` is not null, and is a fold, an `scf` loop, or made of blocks
/// with a preheader. What is put before its `getEntryOp` then runs once, before
/// the loop. The functions below take such a loop.
bool isSimple(const Loop *loop);

/// Whether `value` is defined outside `loop`, or `hoist` can compute it there.
bool isInvariant(const Loop &loop, mlir::Value value, unsigned depth = 0);
/// Builds a copy of the ops in `loop` that `value` is computed by.
mlir::Value hoist(const Loop &loop, mlir::OpBuilder &builder,
                  mlir::Value value);

/// The terminators that start the next iteration.
llvm::SmallVector<mlir::Operation *> getLatches(const Loop &loop);

/// An induction variable that goes from `start` up to `end` in steps of one,
/// and is tested before each iteration.
struct UnitCounter {
  mlir::Value value, start, end;
  bool isSigned;
};
std::optional<UnitCounter> getCounter(const Loop &loop);

/// Goes back from the collection `value` through merges, and through the
/// updates that `mayPass`, to values that satisfy `isOrigin`. Returns the one
/// that all ways lead to, or null.
mlir::Value findOrigin(mlir::Value value, const LayoutAnalysis &layouts,
                       llvm::function_ref<bool(mlir::Value)> isOrigin,
                       llvm::function_ref<bool(PathOpInterface)> mayPass);

/// Returns a fold or update like `loop` that has `kind`, `inits` and its
/// region.
mlir::Operation *rebuildLoop(mlir::OpBuilder &builder, PathOpInterface loop,
                             mlir::OperationName kind, mlir::Value base,
                             mlir::ValueRange inits);
mlir::OperandRange getInits(mlir::Operation *loop);

/// Converts an integer to an `index`.
mlir::Value castToIndex(mlir::OpBuilder &builder, mlir::Location loc,
                        mlir::Value value, bool isSigned);

/// Looks through casts between `index` and `i64`.
mlir::Value stripIndexCasts(mlir::Value value);

} // namespace memopt::coll

#endif // MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LOOPS_LOOPUTILS_H
