//===- Decoding.h - The parts of the conversion from mem --------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_FROMMEM_DECODING_H
#define MEMOPT_LIB_CONVERSION_FROMMEM_DECODING_H

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/IR/PatternMatch.h"

namespace memopt::detail {

/// Builds the op that `opaque` stands for, outside any block. Returns null
/// after an error.
mlir::Operation *rebuild(mem::OpaqueOp opaque);

/// The same for a `mem.load` or `mem.store` whose address is `element`.
mlir::Operation *rebuild(mlir::Operation *access, mem::ElementOp element);

/// Patterns for a function whose tokens are no longer used.
void populateDecodingPatterns(mlir::RewritePatternSet &patterns);

} // namespace memopt::detail

#endif // MEMOPT_LIB_CONVERSION_FROMMEM_DECODING_H
