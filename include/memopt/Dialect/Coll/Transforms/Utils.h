//===- Utils.h - The steps that prepare for ownership -----------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_TRANSFORMS_UTILS_H
#define MEMOPT_DIALECT_COLL_TRANSFORMS_UTILS_H

#include "memopt/Dialect/Coll/Analysis/Ownership.h"
#include "memopt/Utils/Speculation.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt::coll {

/// Turns folds, `scf` ops and selects of collections into blocks, and erases
/// unreachable ones. Leaves no op that makes poison of a `coll` type. Fails if
/// a collection meets an op of unknown meaning.
mlir::LogicalResult flatten(mlir::ModuleOp module);

/// The first step of `flatten`, which ExpandOps.cpp describes.
mlir::LogicalResult expandOps(mlir::ModuleOp module);

/// Replaces a fold or an update with an `scf.while`.
void expandLoop(PathOpInterface loop, mlir::IRRewriter &rewriter);

/// Returns the range of an ordered assoc that `op` folds over, or null.
SliceOp getKeyRange(mlir::Operation *op);

/// Gives a new fold or update its block, and starts to insert there.
mlir::Block &buildLoopBody(mlir::OpBuilder &builder, PathOpInterface loop);

/// Returns the values from outside `region` that `outline` makes arguments of.
llvm::SetVector<mlir::Value> getCaptures(mlir::Region &region);

/// Moves the one block of `region` into a new function, which borrows the
/// captures as its last arguments.
mlir::func::FuncOp outline(mlir::Region &region, llvm::StringRef name,
                           mlir::SymbolTable &symbols);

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
/// `flatten` leaves none poison. So is a key with storage, whose scalars are
/// frozen when it is packed.
mlir::Value freeze(mlir::OpBuilder &builder, mlir::Location loc,
                   mlir::Value value);

/// Moves reads of a value above the op that consumes it, where that saves the
/// copy. It may create `scf.if` ops.
void hoistReads(mlir::FunctionOpInterface function, const Ownership &ownership);

/// Moves nested collections out of their parents, where that saves a copy.
void moveParts(mlir::FunctionOpInterface function, Ownership &ownership);

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_TRANSFORMS_UTILS_H
