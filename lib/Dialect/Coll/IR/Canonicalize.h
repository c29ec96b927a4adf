//===- Canonicalize.h - Patterns that belong to no one op -------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_COLL_IR_CANONICALIZE_H
#define MEMOPT_LIB_DIALECT_COLL_IR_CANONICALIZE_H

#include "memopt/Dialect/Coll/IR/Path.h"
#include "mlir/IR/PatternMatch.h"

namespace memopt::coll {

/// Adds the pattern that drops an update which only flows into more updates.
void populateUnobservedUpdatePattern(mlir::RewritePatternSet &patterns);

} // namespace memopt::coll

#endif // MEMOPT_LIB_DIALECT_COLL_IR_CANONICALIZE_H
