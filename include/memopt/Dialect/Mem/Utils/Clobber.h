//===- Clobber.h - The last op that may write what a load reads -*- C++ -*-===//

#ifndef MEMOPT_DIALECT_MEM_UTILS_CLOBBER_H
#define MEMOPT_DIALECT_MEM_UTILS_CLOBBER_H

#include "memopt/Analysis/AliasQueries.h"
#include "mlir/IR/Dominance.h"

namespace memopt::mem {

/// For a `mem.load`, `mem.memcpy` or `mem.memmove`: the earliest token in whose
/// state the bytes that it reads are known to be the same. That is a result of
/// the last op that may write them, of `mem.entry`, or a phi where paths with
/// different writers meet. It is null for other ops, and for memory that never
/// changes.
mlir::Value findClobber(mlir::Operation *reader, const AliasQueries &queries,
                        mlir::DominanceInfo &dominance);

} // namespace memopt::mem

#endif // MEMOPT_DIALECT_MEM_UTILS_CLOBBER_H
