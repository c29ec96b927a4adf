//===- Passes.h - The passes on the coll dialect ----------------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_TRANSFORMS_PASSES_H
#define MEMOPT_DIALECT_COLL_TRANSFORMS_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace memopt::coll {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

/// Inserts copies and frees, unless `module` has them already.
mlir::LogicalResult assignOwnership(mlir::ModuleOp module,
                                    const CollAssignOwnershipOptions &options);

/// Leaves keys only in the last step of `coll.cursor.find` and `coll.claim`.
mlir::LogicalResult shareProbes(mlir::ModuleOp module);

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_TRANSFORMS_PASSES_H
