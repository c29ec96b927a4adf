//===- Reductions.h - Values that a loop only accumulates into --*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_DEPENDENCE_REDUCTIONS_H
#define MEMOPT_LIB_ANALYSIS_DEPENDENCE_REDUCTIONS_H

#include "Evaluator.h"

namespace memopt::loops {

/// The reduction that `recurrence` is in `loop`. Adds the values that then
/// hold its result after the loop to `results`.
std::optional<Reduction> matchReduction(Function &function, const Loop &loop,
                                        const Recurrence &recurrence,
                                        llvm::DenseSet<mlir::Value> &results);

/// The reduction that `load` starts, if it is stored back to the same address.
std::optional<Reduction> matchUpdate(Function &function, const Loop &loop,
                                     mlir::Operation *load);

/// Whether updates of these two kinds can be reordered among each other.
bool commute(const Reduction &first, const Reduction &second);

} // namespace memopt::loops

#endif // MEMOPT_LIB_ANALYSIS_DEPENDENCE_REDUCTIONS_H
