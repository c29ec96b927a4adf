//===- AvailableValues.h - Find what a load would read ----------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_AVAILABLEVALUES_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_AVAILABLEVALUES_H

#include "memopt/Analysis/AliasQueries.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/MapVector.h"

namespace memopt::mem::detail {

/// An op just after which the bytes of a load are known: a store, a load, a
/// `memset`, or the start of an object's life.
struct Source {
  mlir::Operation *op = nullptr;
  /// Of the loaded bytes within the stored value.
  uint64_t offset = 0;
};

/// Where the value of a load comes from, on every path to it.
struct Availability {
  /// Set if the load's own block has the value. The maps are then empty.
  Source local;
  /// The blocks at whose start the value is needed. The load's own is first.
  llvm::SmallVector<mlir::Block *> entered;
  /// For each predecessor of those: its source, or none if the value passes
  /// through the block, which is then in `entered`.
  llvm::DenseMap<mlir::Block *, Source> atEnd;
};

class AvailableValues {
public:
  AvailableValues(mlir::LLVM::LLVMFuncOp function, const AliasQueries &queries,
                  mlir::DominanceInfo &dominance);

  /// Makes `load` the known load of its address in its block.
  void note(LoadOp load, const Address &address);

  /// Changes nothing.
  std::optional<Availability> find(LoadOp load, const Access &access) const;

private:
  class Search;

  const AliasQueries &queries;
  mlir::DominanceInfo &dominance;
  llvm::DenseMap<std::pair<mlir::Block *, size_t>, std::pair<LoadOp, Address>>
      loads;
  /// No scope is declared anew after the first block.
  bool scopesAreFixed = true;
};

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_AVAILABLEVALUES_H
