//===- EscapeRemarks.h - Remarks on a points-to solution --------*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_POINTSTO_ESCAPEREMARKS_H
#define MEMOPT_LIB_ANALYSIS_POINTSTO_ESCAPEREMARKS_H

#include "memopt/Analysis/PointsTo/ModuleConstraints.h"

namespace memopt::detail {

/// Each is tried if the one before it has run out of budget.
enum class Precision { Full, WholeObjects, AllEscaped };

/// Says what the limits have coarsened, and how each object has escaped.
void explain(mlir::ModuleOp module, const ModuleConstraints &problem,
             const Solution &solution, Precision precision);

} // namespace memopt::detail

#endif // MEMOPT_LIB_ANALYSIS_POINTSTO_ESCAPEREMARKS_H
