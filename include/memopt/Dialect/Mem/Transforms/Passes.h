//===- Passes.h - Passes on the mem dialect ---------------------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_MEM_TRANSFORMS_PASSES_H
#define MEMOPT_DIALECT_MEM_TRANSFORMS_PASSES_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/Pass.h"

namespace memopt {
class AliasQueries;
} // namespace memopt

namespace memopt::mem {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"

// What the passes of the same names do to one encoded function.

void forwardLoads(mlir::FunctionOpInterface function,
                  const AliasQueries &queries);
/// These two return whether they changed it.
bool hoistLoads(mlir::FunctionOpInterface function,
                const AliasQueries &queries);
bool promoteLocations(mlir::FunctionOpInterface function,
                      const AliasQueries &queries);
void eliminateDeadStores(mlir::FunctionOpInterface function,
                         const AliasQueries &queries);
void eliminateRedundantStores(mlir::FunctionOpInterface function,
                              const AliasQueries &queries);
void eliminateDeadAllocations(mlir::FunctionOpInterface function);
void eliminateDeadLoads(mlir::FunctionOpInterface function);
void pruneTokens(mlir::FunctionOpInterface function);
void simplify(mlir::FunctionOpInterface function, const AliasQueries &queries);

/// If remarks are on, says for each load what keeps `forwardLoads` from
/// removing it.
void explainLoads(mlir::FunctionOpInterface function,
                  const AliasQueries &queries);

} // namespace memopt::mem

#endif // MEMOPT_DIALECT_MEM_TRANSFORMS_PASSES_H
