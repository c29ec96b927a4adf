//===- Loop.h - What the loop passes share ----------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LOOPS_LOOP_H
#define MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LOOPS_LOOP_H

#include "../Layout/Frequency.h"
#include "../Layout/LayoutPass.h"
#include "memopt/Dialect/Coll/Transforms/LoopPasses.h"

namespace memopt::coll {

/// Remarks at an op. Their category is the pass's name.
void reportPassed(llvm::StringRef pass, mlir::Operation *op,
                  const llvm::Twine &what);
void reportMissed(llvm::StringRef pass, mlir::Operation *op,
                  const llvm::Twine &why);

/// A cycle that has one way in: a loop op, or blocks with one entering branch.
class Loop {
public:
  /// The result is false if `cycle` is null, or no such loop.
  Loop(const Cycle *cycle, const Frequency &frequency);

  explicit operator bool() const { return cycle; }
  bool operator==(const Loop &other) const { return cycle == other.cycle; }
  Loop getParent() const { return {cycle->parent, *frequency}; }
  /// What is put before this op runs once, before the loop.
  mlir::Operation *getEntry() const { return cycle->entry; }
  mlir::Block *getHeader() const { return cycle->header; }
  bool isOp() const { return getHeader()->getParentOp() == getEntry(); }

  bool contains(mlir::Operation *op) const;
  bool contains(mlir::Value value) const;
  /// Whether `value` is defined outside, or `hoist` can compute it there.
  bool isInvariant(mlir::Value value, unsigned depth = 0) const;
  mlir::Value hoist(mlir::OpBuilder &builder, mlir::Value value) const;

  /// The terminators that start the next round.
  llvm::SmallVector<mlir::Operation *> getLatches() const;

  /// A value that goes from `start` up to `end` in steps of one.
  struct Counter {
    mlir::Value value, start, end;
    bool isSigned;
  };
  std::optional<Counter> getCounter() const;

private:
  const Cycle *cycle;
  const Frequency *frequency;
};

/// Goes back from the collection `value` through merges, and through the
/// updates that `mayPass`, to values that satisfy `isOrigin`. Returns the one
/// that all ways lead to, or null.
mlir::Value findOrigin(mlir::Value value, const Flow &flow,
                       llvm::function_ref<bool(mlir::Value)> isOrigin,
                       llvm::function_ref<bool(PathOpInterface)> mayPass);

/// Returns a fold or update like `loop` that has `kind`, `inits` and its
/// region.
mlir::Operation *rebuildLoop(mlir::OpBuilder &builder, PathOpInterface loop,
                             mlir::OperationName kind, mlir::Value base,
                             mlir::ValueRange inits);
mlir::OperandRange getInits(mlir::Operation *loop);

/// Converts an integer to an `index`.
mlir::Value castToIndex(mlir::OpBuilder &builder, mlir::Location loc,
                        mlir::Value value, bool isSigned);

/// Looks through casts between `index` and `i64`.
mlir::Value stripIndexCasts(mlir::Value value);

/// What is known to hold where an op stands.
struct Facts {
  Facts(mlir::Operation *op, const mlir::DominanceInfo &dominance);

  struct Less {
    mlir::Value lhs, rhs;
    bool isSigned;
  };
  /// The last step of `path` exists in `base`.
  struct Exists {
    mlir::Value base;
    Path path;
  };
  llvm::SmallVector<Less> orders;
  llvm::SmallVector<Exists> elements;

private:
  void addCondition(mlir::Value condition, bool holds, unsigned depth = 0);
  void addRegion(mlir::Region *region);
};

/// Returns `condition` as `lhs < rhs`, if it is that or, without `holds`, the
/// opposite.
std::optional<Facts::Less> matchLess(mlir::Value condition, bool holds);

} // namespace memopt::coll

#endif // MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LOOPS_LOOP_H
