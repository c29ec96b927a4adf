//===- Decoding.h - The parts of the conversion from mem --------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_MEMTOLLVM_DECODING_H
#define MEMOPT_LIB_CONVERSION_MEMTOLLVM_DECODING_H

#include "memopt/Analysis/AliasQueries.h"
#include "mlir/IR/PatternMatch.h"

namespace memopt::detail {

/// Makes sure that each op of `function` runs in the state that its tokens
/// name, by moving loads if need be. Reports an error where that cannot be
/// done.
mlir::LogicalResult repairStaleTokens(mlir::LLVM::LLVMFuncOp function,
                                      const AliasQueries &queries);

/// Builds the op that `opaque` stands for, outside any block. Returns null
/// after an error.
mlir::Operation *rebuild(mem::OpaqueOp opaque);

/// Patterns for a function whose tokens are no longer used.
void populateDecodingPatterns(mlir::RewritePatternSet &patterns);

} // namespace memopt::detail

#endif // MEMOPT_LIB_CONVERSION_MEMTOLLVM_DECODING_H
