//===- ConstantLoads.h - Read what never changes ----------------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_MEM_UTILS_CONSTANTLOADS_H
#define MEMOPT_DIALECT_MEM_UTILS_CONSTANTLOADS_H

#include "memopt/Analysis/AliasQueries.h"

namespace memopt::mem::detail {

/// If `load` reads a known part of a global that never changes, builds that
/// value before it. Otherwise returns null.
mlir::Value foldConstantLoad(LoadOp load, const Access &access,
                             const AliasQueries &queries);

/// Builds what `access` finds in a global when the program starts, as a `type`.
/// Returns null if that is not known.
mlir::Value buildInitialValue(mlir::OpBuilder &builder, mlir::Location loc,
                              mlir::Type type, const Access &access,
                              const AliasQueries &queries);

/// Whether `access` lies in a constant, and `buildInitialValue` can give it the
/// type of `load`.
bool isConstantData(LoadOp load, const Access &access,
                    const AliasQueries &queries);

/// Whether a value of `type` is a number or pointer with no padding bits, so
/// that its bytes and its value say the same.
bool isPlainScalar(mlir::Type type);

/// Whether `buildFromBits` can make a `type` from `bits`.
bool canBuildFromBits(mlir::Type type, const llvm::APInt &bits);
mlir::Value buildFromBits(mlir::OpBuilder &builder, mlir::Location loc,
                          mlir::Type type, const llvm::APInt &bits);

} // namespace memopt::mem::detail

#endif // MEMOPT_DIALECT_MEM_UTILS_CONSTANTLOADS_H
