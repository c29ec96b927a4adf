//===- Steps.h - What the passes share but do not export --------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_STEPS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_STEPS_H

#include "memopt/Analysis/AliasQueries.h"

namespace memopt::mem::detail {

/// If remarks are on, says for each load what is in its way.
void explainLoads(mlir::LLVM::LLVMFuncOp function, const AliasQueries &queries);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_STEPS_H
