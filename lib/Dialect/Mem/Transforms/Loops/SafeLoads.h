//===- SafeLoads.h - Whether a new load can trap ----------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_SAFELOADS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_SAFELOADS_H

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/ControlFlow/LoopInfo.h"
#include "memopt/Dialect/Mem/Utils/Accesses.h"

namespace memopt::mem::detail {

/// Why a load at some place cannot trap.
struct Safety {
  /// What the address is known to be a multiple of.
  uint64_t alignment;
  /// The program is about to access those bytes, with the same tag and scopes.
  bool isCertain;
};

/// Whether `load` could read its bytes just after `op` in `node`, which is in
/// `loop`. With no `op`, just before the loop. The address must not change in
/// the loop. `access` is that of `load`, perhaps with fewer facts.
std::optional<Safety> findSafety(LoadOp load, const Access &access,
                                 const Loop &loop, FlowNode *node,
                                 mlir::Operation *op,
                                 const AliasQueries &queries);

/// Whether each entry into `loop` is sure to get to `op`.
bool isSureToRun(mlir::Operation *op, const Loop &loop);

/// Makes `load` promise no more than `safety` covers.
void limitPromises(LoadOp load, Safety safety);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_SAFELOADS_H
