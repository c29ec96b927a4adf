//===- AllocatorWrappers.h - Functions that allocate for their callers -*- C++
//-*-===//

#ifndef MEMOPT_LIB_ANALYSIS_POINTSTO_ALLOCATORWRAPPERS_H
#define MEMOPT_LIB_ANALYSIS_POINTSTO_ALLOCATORWRAPPERS_H

#include "memopt/Analysis/Library/Behavior.h"

namespace memopt::detail {

/// The functions whose constraints are worth a copy for each call. Any choice
/// is sound: a copy has all the flows of the body, so a pointer that a wrapper
/// keeps, or takes from a pool, is followed as ever.
class AllocatorWrappers {
public:
  /// How deep copies nest.
  static constexpr unsigned kDepth = 4;

  AllocatorWrappers() = default;
  AllocatorWrappers(mlir::ModuleOp module, const Symbols &symbols);

  /// The number of ops in a wrapper; zero for any other function.
  unsigned getSize(mlir::Operation *function) const {
    return sizes.lookup(function);
  }
  /// The wrappers that the indirect call `call` is likely to run.
  llvm::ArrayRef<mlir::FunctionOpInterface>
  getCandidates(const Behavior &call) const;
  /// How many ops all copies together may have.
  size_t getBudget() const { return budget; }

private:
  bool isWrapper(mlir::FunctionOpInterface function,
                 llvm::ArrayRef<Behavior> calls) const;

  llvm::DenseMap<mlir::Operation *, unsigned> sizes;
  llvm::DenseMap<mlir::Type, llvm::SmallVector<mlir::FunctionOpInterface>>
      byType;
  size_t budget = 0;
};

} // namespace memopt::detail

#endif // MEMOPT_LIB_ANALYSIS_POINTSTO_ALLOCATORWRAPPERS_H
