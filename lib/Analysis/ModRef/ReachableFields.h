//===- ReachableFields.h - The memory that pointers lead to -----*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_MODREF_REACHABLEFIELDS_H
#define MEMOPT_LIB_ANALYSIS_MODREF_REACHABLEFIELDS_H

#include "memopt/Analysis/ModRef/Fields.h"

namespace memopt::detail {

class ReachableFields {
public:
  ReachableFields(const PointsToAnalysis &pointsTo, const Fields &fields);

  /// Every field of the objects that `roots` lead to, their own included.
  /// `kAllEscaped` stands for the escaped ones.
  FieldSet find(const ObjectSet &roots) const;
  /// The same for what `value` points to.
  const FieldSet &get(mlir::Value value);

private:
  const PointsToAnalysis &pointsTo;
  std::vector<std::shared_ptr<FieldSet>> closures;
  llvm::DenseMap<const ObjectSet *, std::unique_ptr<FieldSet>> known;
};

} // namespace memopt::detail

#endif // MEMOPT_LIB_ANALYSIS_MODREF_REACHABLEFIELDS_H
