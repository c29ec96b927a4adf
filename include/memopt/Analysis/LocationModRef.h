//===- LocationModRef.h - What ops do to one location -----------*- C++ -*-===//
//
// For functions without tokens. It combines the mod/ref sets, which see through
// calls, with what `AliasQueries` knows of two addresses in one function.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_MODREF_LOCATIONMODREF_H
#define MEMOPT_ANALYSIS_MODREF_LOCATIONMODREF_H

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/ModRef.h"

namespace memopt {

/// What a plain load, store, fill or copy of any dialect reads, or writes. It
/// is absent for any other op. With `mustCover`, it is also absent if the op
/// may leave out some of those elements.
std::optional<Access> getPlainAccess(mlir::Operation *op, bool writes,
                                     const AliasQueries &queries,
                                     bool mustCover = false);

/// The one pointer or buffer that an address is derived from, or null.
mlir::Value getRoot(mlir::Value address);
mlir::Value getRoot(const Access &access);

class LocationModRef {
public:
  /// Answers for the ops that run after `start`, about the bytes of `access`,
  /// which lie in `fields`. If `access` is empty, only the fields are known.
  LocationModRef(Access access, const FieldSet &fields, mlir::Operation *start,
                 const ModRefAnalysis &modRef, const AliasQueries &queries);

  const Access &getAccess() const { return access; }
  const FieldSet &getFields() const { return fields; }
  /// Whether another thread or an exit handler may reach the location.
  bool isShared() const { return shared && !isUncaptured(); }
  /// Whether nothing can read it once its function has returned.
  bool endsWithFunction() const;

  /// Whether `op` itself may read the location, and whether it may write or
  /// free it. With `inAnyIteration`, the values in the address may have been
  /// defined anew since `start`.
  bool mayRead(mlir::Operation *op, bool inAnyIteration = false) const {
    return mayTouch(op, /*writes=*/false, inAnyIteration);
  }
  bool mayWrite(mlir::Operation *op, bool inAnyIteration = false) const {
    return mayTouch(op, /*writes=*/true, inAnyIteration);
  }

  /// Whether `op` may let code read the location that no edge of the function
  /// leads to: an exit handler, a caller's `catch`, the code after a `longjmp`,
  /// or a thread that is running meanwhile.
  bool mayBeSeenDuring(mlir::Operation *op) const;

  /// Whether `op` may be the first to give away the address. It then counts as
  /// reading and writing, and the answers hold for no op after it.
  bool mayCapture(mlir::Operation *op) const {
    return isUncaptured() && captures.contains(op);
  }

private:
  bool mayTouch(mlir::Operation *op, bool writes, bool inAnyIteration) const;
  bool findUses() const;
  bool isCapturedBeforeStart() const;
  /// Whether only ops that take a pointer derived from `root` can touch it.
  bool isUncaptured() const;

  Access access;
  const FieldSet &fields;
  mlir::Operation *start;
  const ModRefAnalysis &modRef;
  const AliasQueries &queries;
  mlir::Value root;
  /// `access`, with `root` for its address.
  Access whole;
  bool shared = false;
  /// These three are computed when they are first needed.
  mutable std::optional<bool> uncaptured;
  mutable llvm::DenseSet<mlir::Operation *> users, captures;
};

} // namespace memopt

#endif // MEMOPT_ANALYSIS_MODREF_LOCATIONMODREF_H
