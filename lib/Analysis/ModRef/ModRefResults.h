//===- ModRefResults.h - What the mod/ref analysis keeps --------*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_MODREF_MODREFRESULTS_H
#define MEMOPT_LIB_ANALYSIS_MODREF_MODREFRESULTS_H

#include "memopt/Analysis/ModRef/Fields.h"

#include <mutex>

struct memopt::ModRefAnalysis::Results {
  struct OwnAccess {
    mlir::Operation *op;
    detail::Footprint footprint;
    bool writes;
  };

  std::optional<detail::Fields> fields;
  detail::SetPool pool;
  llvm::DenseMap<mlir::Operation *, Effects> effects;
  /// By field.
  llvm::BitVector immutable;
  /// For each function, the private objects that its callers can reach, sorted.
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<ObjectId, 0>> reachable;
  llvm::DenseSet<mlir::Operation *> writingOnlyArguments;
  /// The functions with an op that returns twice.
  llvm::DenseSet<mlir::Operation *> resuming;

  std::vector<OwnAccess> ownAccesses;
  /// The same by field, which is made when it is first asked for.
  std::vector<llvm::SmallVector<FieldAccess, 0>> accessesOfField;
  std::once_flag accessesAreSorted;
};

#endif // MEMOPT_LIB_ANALYSIS_MODREF_MODREFRESULTS_H
