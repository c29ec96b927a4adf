//===- LargeZeros.h - Import a zeroed aggregate as one op -------*- C++ -*-===//
//
// Upstream's import visits each element of a `zeroinitializer`, but takes
// `poison` whole. So where a type holds a long array, the view has `poison` in
// the place of zero, and `undef` in the place of `poison`, which refines it.
// After the import, each `poison` of such a type becomes `llvm.mlir.zero`.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_TARGET_LLVMIR_LARGEZEROS_H
#define MEMOPT_LIB_TARGET_LLVMIR_LARGEZEROS_H

#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class Constant;
class Value;
} // namespace llvm

namespace memopt::detail {

/// What the view has in the place of `value`, or null if it needs no stand-in.
llvm::Constant *getZeroStandIn(llvm::Value *value);

/// Replaces the stand-ins in `view`, which has just been imported.
void restoreLargeZeros(mlir::ModuleOp view);

} // namespace memopt::detail

#endif // MEMOPT_LIB_TARGET_LLVMIR_LARGEZEROS_H
