//===- LoopReport.h - The results of the loop analysis, as JSON -*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_DEPENDENCE_LOOPREPORT_H
#define MEMOPT_ANALYSIS_DEPENDENCE_LOOPREPORT_H

#include "memopt/Analysis/Loops.h"
#include "llvm/Support/JSON.h"

namespace memopt {

/// What `--mem-print-loops=json` writes for `function`, which has a body.
llvm::json::Object describeLoops(mlir::FunctionOpInterface function,
                                 LoopAnalysis &analysis,
                                 const PointsToAnalysis &pointsTo);

/// Prints what `describeLoops` has returned as text.
void printLoopReport(llvm::raw_ostream &out,
                     const llvm::json::Object &function);

} // namespace memopt

#endif // MEMOPT_ANALYSIS_DEPENDENCE_LOOPREPORT_H
