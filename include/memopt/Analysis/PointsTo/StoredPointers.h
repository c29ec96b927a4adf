//===- StoredPointers.h - The contents of objects, by field -----*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_POINTSTO_STOREDPOINTERS_H
#define MEMOPT_ANALYSIS_POINTSTO_STOREDPOINTERS_H

#include "memopt/Analysis/PointsTo.h"

namespace memopt::detail {

struct StoredPointers {
  /// Where in the object the stores start.
  Offsets starts;
  ObjectSet targets;
};

/// Splits `getContents` of each object by where it is stored, in rising order.
/// The list of an escaped object is empty, since it may hold anything anywhere.
std::vector<llvm::SmallVector<StoredPointers, 0>>
findStoredPointers(const PointsToAnalysis &pointsTo);

} // namespace memopt::detail

#endif // MEMOPT_ANALYSIS_POINTSTO_STOREDPOINTERS_H
