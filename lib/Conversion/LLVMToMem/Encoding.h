//===- Encoding.h - The parts of the conversion to mem ----------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_LLVMTOMEM_ENCODING_H
#define MEMOPT_LIB_CONVERSION_LLVMTOMEM_ENCODING_H

#include "memopt/Analysis/Partitions.h"
#include "mlir/IR/PatternMatch.h"

#include <array>

namespace memopt::detail {

/// All that is decided about a function before it is changed.
struct EncodingPlan {
  mlir::LLVM::LLVMFuncOp function;
  Partitions partitions;
  /// The calls that become `mem.alloc` and `mem.free`.
  llvm::DenseSet<mlir::Operation *> allocations, frees;
  /// The terminators that get a `mem.spin` before them.
  llvm::DenseSet<mlir::Operation *> spins;
  /// The tokens that each op with regions passes through them.
  llvm::DenseMap<mlir::Operation *, mem::TokenMask> regionTokens;
  /// The tokens that each block takes as arguments.
  llvm::DenseMap<mlir::Block *, mem::TokenMask> blockTokens;
};

/// Fills in `regionTokens` and `blockTokens`. Returns an op whose regions
/// tokens cannot pass through, or null.
mlir::Operation *planTokenArguments(EncodingPlan &plan);

/// The current token of each partition, and the I/O token.
using CurrentTokens = std::array<mlir::Value, mem::kIOIndex + 1>;

/// Patterns that encode one op each, and advance `current` past it. So they
/// must be applied in program order.
void populateEncodingPatterns(mlir::RewritePatternSet &patterns,
                              const EncodingPlan &plan, CurrentTokens &current);

} // namespace memopt::detail

#endif // MEMOPT_LIB_CONVERSION_LLVMTOMEM_ENCODING_H
