//===- MergePartitions.h - Trade precision for fewer tokens -----*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_MODREF_MERGEPARTITIONS_H
#define MEMOPT_LIB_ANALYSIS_MODREF_MERGEPARTITIONS_H

#include "memopt/Analysis/Partitions.h"

namespace memopt::detail {

/// `count` ops of one kind that need the same tokens.
struct OpGroup {
  enum Kind { Load, Call, Other } kind;
  mem::TokenMask touched, written;
  unsigned count;
};

/// Merges some of `count` partitions, until at most `limit` are left and loads
/// and calls take few tokens on average. Returns the new number of each.
llvm::SmallVector<unsigned>
mergePartitions(llvm::MutableArrayRef<OpGroup> groups, unsigned count,
                unsigned limit);

} // namespace memopt::detail

#endif // MEMOPT_LIB_ANALYSIS_MODREF_MERGEPARTITIONS_H
