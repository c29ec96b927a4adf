//===- EndlessLoops.h - Find the loops that may never end -------*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_CONTROLFLOW_ENDLESSLOOPS_H
#define MEMOPT_ANALYSIS_CONTROLFLOW_ENDLESSLOOPS_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace memopt {

/// For each loop of `function` that may never end, a terminator that each of
/// its iterations runs. Covers irreducible loops and `scf.while`.
llvm::SmallVector<mlir::Operation *>
findEndlessLoops(mlir::FunctionOpInterface function);

} // namespace memopt

#endif // MEMOPT_ANALYSIS_CONTROLFLOW_ENDLESSLOOPS_H
