//===- Encoding.h - The parts of the conversion to mem ----------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_TOMEM_ENCODING_H
#define MEMOPT_LIB_CONVERSION_TOMEM_ENCODING_H

#include "memopt/Analysis/Partitions.h"
#include "mlir/IR/PatternMatch.h"

namespace memopt::detail {

/// All that is decided about a function before it is changed.
struct EncodingPlan {
  mlir::FunctionOpInterface function;
  Partitions partitions;
  /// The calls that become `mem.alloc` and `mem.free`.
  llvm::DenseSet<mlir::Operation *> allocations, frees;
  /// The terminators that get a `mem.spin` before them.
  llvm::DenseSet<mlir::Operation *> spins;
  /// The function's body, and then the regions within wrapped ops that get
  /// tokens of their own.
  llvm::SmallVector<mlir::Region *, 1> bodies;
  /// Whether tokens may make an op invalid, because it looks at its parent or
  /// at the ops that define its operands.
  bool needsCheck = false;
};

/// Whether tokens go into the regions of `op` and come out again.
bool canPassTokens(mlir::Operation *op);

/// Calls `visit` on each op of `body` and of the regions that tokens pass
/// through. It may replace the op.
void forEachThreadedOp(mlir::Region &body,
                       llvm::function_ref<void(mlir::Operation *)> visit);

/// Gives each op that tokens cannot pass through the tokens of all that it
/// holds, and sets `needsCheck`.
void planWrappedOps(EncodingPlan &plan);

/// Whether `region`, which is within a wrapped op, is worth tokens of its own.
bool deservesOwnTokens(mlir::Region &region);

/// Replaces `op`, which is foreign, with an op that takes those tokens of
/// `entry` that `use` names.
void encodeForeign(mlir::RewriterBase &rewriter, mlir::Operation *op,
                   TokenUse use, mem::EntryOp entry);

/// Lists the partitions that `use` writes without reading them.
mlir::DenseI32ArrayAttr getWriteOnlyAttr(mlir::MLIRContext *context,
                                         TokenUse use);

/// Gives `state` the operands and the results for `use`.
void addTokens(mlir::OperationState &state, TokenUse use, mem::EntryOp entry);

/// Patterns that encode one op each. They give it the tokens of `entry`, which
/// the caller then threads.
void populateEncodingPatterns(mlir::RewritePatternSet &patterns,
                              const EncodingPlan &plan, mem::EntryOp entry);

} // namespace memopt::detail

#endif // MEMOPT_LIB_CONVERSION_TOMEM_ENCODING_H
