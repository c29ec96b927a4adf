//===- MemoryAnalysis.h - Points-to and mod/ref, as an MLIR analysis -*- C++
//-*-===//

#ifndef MEMOPT_ANALYSIS_MODREF_MEMORYANALYSIS_H
#define MEMOPT_ANALYSIS_MODREF_MEMORYANALYSIS_H

#include "memopt/Analysis/ModRef.h"

namespace memopt {

/// Computes each of the two when it is first asked for, and again if the
/// options differ:
///
///     const ModRefAnalysis &modRef =
///         getAnalysis<MemoryAnalysis, ModuleOp>().getModRef({.wholeProgram =
///         true});
///
/// A pass preserves it if the pass only adds attributes, or reports what it
/// replaces and erases.
class MemoryAnalysis {
public:
  explicit MemoryAnalysis(mlir::ModuleOp module) : module(module) {}

  const PointsToAnalysis &getPointsTo(PointsToOptions options = {});
  const ModRefAnalysis &getModRef(PointsToOptions options = {});

  /// Says that the uses of `from` are going to `to`, a new value that equals
  /// it.
  void notifyReplaced(mlir::Value from, mlir::Value to);
  /// Says that `accesses` are about to be erased. They must be loads, stores,
  /// fills or copies.
  void notifyErased(llvm::ArrayRef<mlir::Operation *> accesses);
  /// Says that `copy`, a new op, does what the store, fill or copy `access`
  /// does.
  void notifyCloned(mlir::Operation *access, mlir::Operation *copy);
  /// Says that `op` now also reads `fields`, and perhaps writes them. Only its
  /// own effects are brought up to date, so the pass must not preserve the
  /// analysis.
  void notifyTouches(mlir::Operation *op, const FieldSet &fields, bool writes);

private:
  mlir::ModuleOp module;
  PointsToOptions current;
  std::unique_ptr<PointsToAnalysis> pointsTo;
  std::unique_ptr<ModRefAnalysis> modRef;
};

} // namespace memopt

#endif // MEMOPT_ANALYSIS_MODREF_MEMORYANALYSIS_H
