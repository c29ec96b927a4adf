//===- Accesses.h - What the passes ask about one access --------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_MEM_UTILS_ACCESSES_H
#define MEMOPT_DIALECT_MEM_UTILS_ACCESSES_H

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"

namespace memopt::mem::detail {

/// The passes leave alone a loop that has more levels than this, which keeps
/// their time linear.
inline constexpr unsigned kMaxLoopHeight = 8;

/// `--mem-mark-safe-loads` sets this on a load of memory whose address outside
/// code never sees, and so cannot have protected a part of. True if it also
/// stays within the bounds of any object that its address can be based on.
inline constexpr llvm::StringLiteral kOrdinaryAttr = "memopt.ordinary";

/// The partitions of the states among `values`.
TokenMask getPartitions(mlir::ValueRange values);

/// Whether `value` is the address of a function. No load is replaced with one,
/// for the reasons in DirectCalls.cpp.
bool isFunctionAddress(mlir::Value value, const AliasQueries &queries);

/// Whether `op`, which has no tokens, only reads and writes memory, and neither
/// as volatile nor as atomic. It has a result only if it is a load.
bool isPlainAccess(mlir::Operation *op);
/// Whether `op` is a call, takes the I/O token, or hides ops in its regions.
bool isCallOrBarrier(mlir::Operation *op);
/// Whether the op after `op` may never run.
bool mayNotReturn(mlir::Operation *op);

/// `AliasQueries::areDisjoint`, and by scopes too if those hold between them.
bool areDisjoint(const Access &first, const Access &second,
                 const AliasQueries &queries, bool scopesHold);

/// Whether `writer`, which is no plain write, leaves the bytes as they are,
/// though it writes their partition.
bool leavesAlone(mlir::Operation *writer, const Access &access,
                 const AliasQueries &queries);

/// The `size` bytes that `copy` puts at `offset` in its target, in its source.
/// The copy says nothing of their type or scopes.
Access getCopiedPart(mlir::Operation *copy, uint64_t offset, uint64_t size,
                     const AliasQueries &queries);

/// A pointer of `type` that promises nothing, so it is right in any place.
mlir::Value buildAddress(mlir::OpBuilder &builder, mlir::Location loc,
                         mlir::Type type, const Address &address,
                         const AliasQueries &queries);

/// Drops what an access or a call promised only in its place and its iteration.
void dropLocalFacts(mlir::Operation *op, bool scopesHold);

} // namespace memopt::mem::detail

#endif // MEMOPT_DIALECT_MEM_UTILS_ACCESSES_H
