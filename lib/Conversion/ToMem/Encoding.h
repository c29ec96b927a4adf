//===- Encoding.h - The parts of the conversion to mem ----------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_TOMEM_ENCODING_H
#define MEMOPT_LIB_CONVERSION_TOMEM_ENCODING_H

#include "memopt/Analysis/Partitions.h"
#include "mlir/IR/PatternMatch.h"

namespace memopt::detail {

/// All that is decided about a function before it is changed.
struct EncodingPlan {
  mlir::LLVM::LLVMFuncOp function;
  Partitions partitions;
  /// The calls that become `mem.alloc` and `mem.free`.
  llvm::DenseSet<mlir::Operation *> allocations, frees;
  /// The terminators that get a `mem.spin` before them.
  llvm::DenseSet<mlir::Operation *> spins;
};

/// Patterns that encode one op each. They give it the tokens of `entry`, which
/// the caller then threads.
void populateEncodingPatterns(mlir::RewritePatternSet &patterns,
                              const EncodingPlan &plan, mem::EntryOp entry);

} // namespace memopt::detail

#endif // MEMOPT_LIB_CONVERSION_TOMEM_ENCODING_H
