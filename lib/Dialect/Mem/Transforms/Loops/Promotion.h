//===- Promotion.h - Which locations to keep in registers -------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_PROMOTION_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_PROMOTION_H

#include "LoopEffects.h"
#include "SafeLoads.h"
#include "memopt/Dialect/Mem/Utils/OpNames.h"

namespace memopt::mem::detail {

inline constexpr Reporter kPromotionReporter{"mem-promote-locations"};

/// On which paths the register holds a store that memory has not had yet.
enum class Dirty { Never = 1, Always = 2, Sometimes = Never | Always };

/// How one location goes through one loop in a register.
struct Promotion {
  /// An op of the loop that has to do with the location.
  struct Event {
    enum Kind { Load, Store, MayRead, MayWrite } kind;
    mlir::Operation *op;
    FlowNode *node;
    /// Just before the op.
    Dirty dirty = Dirty::Never;
    /// Set if the location must be loaded again after a `MayWrite`.
    std::optional<Safety> reload;
  };

  /// With the facts that all of its loads and stores have.
  Access access;
  mlir::Type type;
  /// The partitions of its loads and stores, and those of the stores.
  TokenMask touched = 0, written = 0;
  /// In the order of the loop's nodes.
  llvm::SmallVector<Event> events;
  /// One of each, or null.
  LoadOp load;
  StoreOp store;
  /// It suits whichever of the stores ran.
  std::optional<uint64_t> storeAlignment;
  /// Set if it must be loaded before the loop.
  std::optional<Safety> initialLoad;
  llvm::DenseMap<FlowNode *, Dirty> dirtyAtEnd;
  /// Whether some write-back is `Dirty::Sometimes`.
  bool needsFlag = false;
  bool scopesHold = false;
};

/// The locations of `loop` that are safe and worthwhile to promote. No two of
/// them get in each other's way. Changes nothing.
llvm::SmallVector<Promotion, 0> planPromotions(const EditableFlowGraph &graph,
                                               const Frequencies &frequencies,
                                               const Loop &loop,
                                               const AliasQueries &queries);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_PROMOTION_H
