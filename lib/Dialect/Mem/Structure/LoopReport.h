//===- LoopReport.h - The results of the loop analysis, as JSON -*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_STRUCTURE_LOOPREPORT_H
#define MEMOPT_LIB_DIALECT_MEM_STRUCTURE_LOOPREPORT_H

#include "memopt/Analysis/Loops.h"
#include "llvm/Support/JSON.h"

namespace memopt::mem::detail {

/// What `--mem-print-loops=json` writes for `function`, which has a body.
llvm::json::Object describeLoops(mlir::LLVM::LLVMFuncOp function,
                                 LoopAnalysis &analysis,
                                 const PointsToAnalysis &pointsTo);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_STRUCTURE_LOOPREPORT_H
