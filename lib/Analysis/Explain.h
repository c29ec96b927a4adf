//===- Explain.h - Remarks on a points-to solution --------------*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_EXPLAIN_H
#define MEMOPT_LIB_ANALYSIS_EXPLAIN_H

#include "Problem.h"

namespace memopt::detail {

/// Each is tried if the one before it has run out of budget.
enum class Precision { Full, WholeObjects, AllEscaped };

/// Says what the limits have coarsened, and how each object has escaped.
void explain(mlir::ModuleOp module, const Problem &problem,
             const Solution &solution, Precision precision);

} // namespace memopt::detail

#endif // MEMOPT_LIB_ANALYSIS_EXPLAIN_H
