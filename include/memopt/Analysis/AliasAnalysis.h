//===- AliasAnalysis.h - Our analyses behind MLIR's interface ---*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_ALIASANALYSIS_H
#define MEMOPT_ANALYSIS_ALIASANALYSIS_H

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/ModRef/MemoryAnalysis.h"
#include "mlir/Analysis/AliasAnalysis.h"

namespace memopt {

/// An implementation for `mlir::AliasAnalysis`:
///
///     analysis.addAnalysisImplementation(PointsToAliasAnalysis(module));
///
/// It answers for pointers and for memrefs, in the module as it was at
/// construction. For mod/ref in an encoded function, ask it directly: MLIR's
/// own implementation goes by the declared effects, and a `mem.store` declares
/// none.
class PointsToAliasAnalysis {
public:
  explicit PointsToAliasAnalysis(mlir::ModuleOp module,
                                 PointsToOptions options = {});

  mlir::AliasResult alias(mlir::Value lhs, mlir::Value rhs);
  mlir::ModRefResult getModRef(mlir::Operation *op, mlir::Value location);

  /// The analyses behind the answers.
  const ModRefAnalysis &getModRefAnalysis() const { return *modRef; }

private:
  MemoryAnalysis memory;
  /// `mlir::AliasAnalysis` moves its implementations, and this cannot be moved.
  std::unique_ptr<AliasQueries> queries;
  const ModRefAnalysis *modRef;
  const PointsToAnalysis *pointsTo;
};

} // namespace memopt

#endif // MEMOPT_ANALYSIS_ALIASANALYSIS_H
