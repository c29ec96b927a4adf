//===- CallVersions.h - Two versions of a call, behind a test ---*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_CALLVERSIONS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_CALLVERSIONS_H

#include "mlir/IR/Builders.h"

#include <array>

namespace memopt::mem::detail {

/// Whether `versionCall` can put a branch where `call` is.
bool canVersionCall(mlir::Operation *call);

/// Puts `call`, an `llvm.call` or `llvm.invoke`, behind a branch on `test`,
/// with a copy of it on the side where that is true. Returns the copy and
/// `call`.
std::array<mlir::Operation *, 2> versionCall(mlir::Operation *call,
                                             mlir::Value test);

/// Where `test` is true, runs what `buildInstead` builds in the place of
/// `call`. That returns its result, if it has one. A test that `isLikely` gets
/// branch weights.
void bypassCall(mlir::Operation *call, mlir::Value test,
                llvm::function_ref<mlir::Value(mlir::OpBuilder &)> buildInstead,
                bool isLikely = false);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_CALLVERSIONS_H
