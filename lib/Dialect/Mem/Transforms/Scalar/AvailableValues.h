//===- AvailableValues.h - Find what a load would read ----------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_SCALAR_AVAILABLEVALUES_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_SCALAR_AVAILABLEVALUES_H

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/ControlFlow/LoopInfo.h"
#include "memopt/Analysis/Cost.h"
#include "memopt/Transforms/EditableFlowGraph.h"

namespace memopt::mem::detail {

/// What is sought, in the terms of one place in the function.
struct Query {
  Access access;
  llvm::SmallVector<mlir::Value, 2> tokens;
  /// It asks for the source of a copy, not for the load's own address.
  bool isCopied = false;

  bool operator==(const Query &other) const {
    return access.address == other.access.address && tokens == other.tokens &&
           isCopied == other.isCopied;
  }
};

/// Where a value comes from.
struct Source {
  /// An op just after which the bytes are known: a store, a load, a fill, a
  /// copy of a constant, or the start of an object's life.
  mlir::Operation *op = nullptr;
  /// Of the loaded bytes within the written ones. If there is no op, the index
  /// of a merge.
  uint64_t offset = 0;
};

/// Where the value of a load comes from, on every path to it.
struct Availability {
  struct Merge {
    FlowNode *node;
    Query query;
    /// For each edge into the node.
    llvm::SmallVector<Source, 2> incoming;
  };
  /// The one edge that needs a new load.
  struct Gap {
    unsigned merge, position;
    Query query;
  };

  Source source;
  llvm::SmallVector<Merge, 0> merges;
  std::optional<Gap> gap;
};

class AvailableValues {
public:
  AvailableValues(const FlowGraph &graph, const AliasQueries &queries);

  /// Makes `load` the known load of its address in its node.
  void note(LoadOp load, FlowNode *node, const Address &address);

  /// Changes no op.
  std::optional<Availability> find(LoadOp load, FlowNode *node,
                                   const Access &access) const;
  /// The same, but only if the value is known on every path.
  std::optional<Availability> findOnEveryPath(LoadOp load, FlowNode *node,
                                              const Access &access) const;
  /// The op that ends a search which fails, or null if that gets to a place
  /// before which the address is not known. Nothing if its budget ends it.
  std::optional<mlir::Operation *> findObstacle(LoadOp load,
                                                FlowNode *node) const;

  /// Whether a value of `type` is worth carrying past calls to `node`.
  bool hasRoomAcrossCalls(FlowNode *node, mlir::Type type) const;

  /// Whether no scope is declared anew after the first block.
  bool areScopesFixed() const { return scopesAreFixed; }

private:
  class Search;

  const AliasQueries &queries;
  LoopInfo loops;
  mutable llvm::DenseMap<const Loop *, RegisterPressure> pressures;
  llvm::DenseMap<std::pair<FlowNode *, size_t>, std::pair<LoadOp, Address>>
      loads;
  /// The first and the last op of a node for which `isCallOrBarrier` holds.
  llvm::DenseMap<FlowNode *, std::pair<mlir::Operation *, mlir::Operation *>>
      calls;
  bool scopesAreFixed = true;
  /// The steps that are left for long searches.
  mutable size_t reserve;
};

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_SCALAR_AVAILABLEVALUES_H
