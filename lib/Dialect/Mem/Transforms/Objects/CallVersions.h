//===- CallVersions.h - Two versions of a call, behind a test ---*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_CALLVERSIONS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_CALLVERSIONS_H

#include "mlir/IR/Operation.h"

#include <array>

namespace memopt::mem::detail {

/// Whether `versionCall` can put a branch where `call` is.
bool canVersionCall(mlir::Operation *call);

/// Replaces `call`, an `llvm.call` or `llvm.invoke`, with a branch on `test`
/// that has a copy of it on each side. Returns the copies, first the one that
/// runs if `test` is true.
std::array<mlir::Operation *, 2> versionCall(mlir::Operation *call,
                                             mlir::Value test);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_CALLVERSIONS_H
