//===- LoopPasses.h - The passes on loops over collections ------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_TRANSFORMS_LOOPPASSES_H
#define MEMOPT_DIALECT_COLL_TRANSFORMS_LOOPPASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace memopt::coll {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Dialect/Coll/Transforms/LoopPasses.h.inc"

/// The attribute that marks an op whose path surely exists where it stands.
inline constexpr llvm::StringLiteral kUncheckedAttrName = "coll.unchecked";

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_TRANSFORMS_LOOPPASSES_H
