//===- Path.h - The way to a part of a nested value -------------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_IR_PATH_H
#define MEMOPT_DIALECT_COLL_IR_PATH_H

#include "mlir/IR/Value.h"
#include "mlir/IR/ValueRange.h"
#include "llvm/ADT/SmallVector.h"

namespace memopt::coll {

/// One step of a path.
struct Step {
  /// A position or a key.
  static constexpr int64_t kIndex = -1;
  /// The position after the last.
  static constexpr int64_t kEnd = -2;
  /// A cursor, which is checked.
  static constexpr int64_t kAt = -3;
  /// A cursor that is known to be valid, or else -1 for an absent key.
  static constexpr int64_t kFound = -4;

  static bool takesValue(int64_t kind) { return kind < 0 && kind != kEnd; }
  bool isField() const { return kind >= 0; }

  /// One of the constants above, or a field number.
  int64_t kind;
  mlir::Value value;
};

using Path = llvm::SmallVector<Step, 4>;
using PathRef = llvm::ArrayRef<Step>;

Path decodePath(llvm::ArrayRef<int64_t> steps, mlir::ValueRange indices);

/// Returns the type that the valid `steps` lead to from `base`, or from the
/// object that `base` names.
mlir::Type getPartType(mlir::Type base, llvm::ArrayRef<int64_t> steps);

/// Returns true if `a` and `b` are one value, or the same pure computation.
bool mustBeEqual(mlir::Value a, mlir::Value b);

// The paths that these functions compare start from one type.

/// Returns true if `path` surely leads to or through where `prefix` leads.
bool startsWith(PathRef path, PathRef prefix);

/// Returns true if both surely lead to the same part.
bool isSamePath(PathRef a, PathRef b);

/// Returns true if surely neither leads to or through where the other leads.
bool areDisjoint(PathRef a, PathRef b);

/// Returns true if `path` exists in every value in which `valid` exists.
bool existsWherever(PathRef path, PathRef valid);

/// Returns true if the collection at `path` in `value` is surely empty.
bool isKnownEmpty(mlir::Value value, PathRef path);

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_IR_PATH_H
