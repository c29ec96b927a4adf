//===- Annotations.h - The parts of --mem-annotate --------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_ANNOTATE_ANNOTATIONS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_ANNOTATE_ANNOTATIONS_H

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/ModRef.h"
#include "memopt/Analysis/ModRef/MemoryAnalysis.h"
#include "memopt/Utils/Remarks.h"

namespace memopt::detail {

struct LoopChoice {
  /// The blocks of the loops that have room for what facts would let LLVM
  /// hoist.
  llvm::DenseSet<mlir::Block *> blocks;
  /// The headers of the loops that have not.
  llvm::SmallVector<mlir::Block *> crowded;
};

LoopChoice chooseLoops(mlir::LLVM::LLVMFuncOp function,
                       const ModRefAnalysis &modRef);

/// Gives scopes to the accesses in `blocks`, and returns how many got any.
unsigned addScopes(mlir::LLVM::LLVMFuncOp function,
                   const llvm::DenseSet<mlir::Block *> &blocks,
                   const ModRefAnalysis &modRef);

/// What the rest of the module does that matters to `noalias`.
struct Surroundings {
  /// Some function calls `setjmp`.
  bool mayResume = false;
  /// The objects whose addresses are compared with those from another source.
  ObjectSet compared;
  /// The functions that only direct calls in the LLVM dialect run.
  llvm::DenseSet<mlir::Operation *> onlyCalledDirectly;
};

Surroundings findSurroundings(mlir::ModuleOp module,
                              const ModRefAnalysis &modRef);

/// The arguments of `function` that can be `noalias`, and are not yet.
llvm::SmallVector<unsigned>
findNoAliasArguments(mlir::LLVM::LLVMFuncOp function,
                     const ModRefAnalysis &modRef,
                     const Surroundings &surroundings);

/// Whether `function` is a `func.func` with a loop and several buffers for
/// arguments, of which nothing says yet that they are distinct.
bool mayGainFromDistinctBuffers(mlir::FunctionOpInterface function);

/// Passes the arguments that are never in one allocation through a
/// `memref.distinct_objects`, and tells `memory`. Returns whether there are
/// any.
bool markDistinctBuffers(mlir::FunctionOpInterface function,
                         const PointsToAnalysis &pointsTo,
                         const AliasQueries &queries, MemoryAnalysis &memory,
                         Reporter reporter);

} // namespace memopt::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_ANNOTATE_ANNOTATIONS_H
