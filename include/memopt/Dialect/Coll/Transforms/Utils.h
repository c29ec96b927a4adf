//===- Utils.h - The steps that prepare for ownership -----------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_TRANSFORMS_UTILS_H
#define MEMOPT_DIALECT_COLL_TRANSFORMS_UTILS_H

#include "memopt/Dialect/Coll/Analysis/Ownership.h"
#include "memopt/Utils/Speculation.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt::coll {

/// Turns folds, `scf` ops and selects of collections into blocks, and erases
/// unreachable ones. Leaves no op that makes poison of a `coll` type. Fails if
/// a collection meets an op of unknown meaning.
mlir::LogicalResult flatten(mlir::ModuleOp module);

/// Gives each edge out of a block with several successors a target of its own,
/// to which it forwards no operands.
mlir::LogicalResult splitEdges(mlir::FunctionOpInterface function);

/// Makes `call` an invoke whose landing pad only resumes.
mlir::Operation *replaceWithInvoke(mlir::RewriterBase &rewriter,
                                   mlir::LLVM::CallOp call);

/// Separates a function's outside callers from its direct ones. If the module
/// has a landing pad, or with `cleanups`, gives calls an unwinding edge.
mlir::LogicalResult prepareCalls(mlir::ModuleOp module, bool cleanups);

mlir::Value createZero(mlir::OpBuilder &builder, mlir::Location loc,
                       mlir::Type type);

/// Where a lookup would not have run, its position or key may be poison. A
/// tuple is rebuilt from its frozen fields. A ref is returned as it is, since
/// `flatten` leaves none poison.
mlir::Value freeze(mlir::OpBuilder &builder, mlir::Location loc,
                   mlir::Value value);

/// Moves reads of a value above the op that consumes it, where that saves the
/// copy. It may create `scf.if` ops.
void hoistReads(mlir::FunctionOpInterface function, const Ownership &ownership);

/// Moves nested collections out of their parents, where that saves a copy.
void moveParts(mlir::FunctionOpInterface function, Ownership &ownership);

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_TRANSFORMS_UTILS_H
