//===- Partitions.h - Cut a function's memory into partitions ---*- C++ -*-===//

#ifndef MEMOPT_ANALYSIS_PARTITIONS_H
#define MEMOPT_ANALYSIS_PARTITIONS_H

#include "memopt/Analysis/ModRef.h"

namespace memopt {

/// The tokens that one op needs. `reads` and `writes` have none in common.
struct TokenUse {
  mem::TokenMask reads = 0;
  mem::TokenMask writes = 0;
  /// The partitions in `writes` whose contents the op does not look at.
  mem::TokenMask writeOnly = 0;
};

struct Partitions {
  /// The objects of each partition, as `mem.entry` lists them.
  mlir::ArrayAttr objects;
  /// For each op that needs tokens, returns included.
  llvm::DenseMap<mlir::Operation *, TokenUse> uses;
  /// The partition of each field that the function's own accesses name, sorted.
  /// Any other escaped field is with `kAllEscaped`, if that is here.
  llvm::SmallVector<std::pair<FieldId, unsigned>, 0> named;
  /// The partition of all other fields, unless no op touches one.
  std::optional<unsigned> rest;
  /// The partitions that the function writes and that can be seen after it. An
  /// exit that has no entry in `uses` reads these.
  mem::TokenMask atExit = 0;
};

/// Partitions the memory of `function`, which has a body and is not encoded,
/// into at most `limit` parts. Safe to call on several functions at once.
Partitions findPartitions(mlir::FunctionOpInterface function,
                          const ModRefAnalysis &modRef, unsigned limit);

} // namespace memopt

#endif // MEMOPT_ANALYSIS_PARTITIONS_H
