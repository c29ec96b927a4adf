//===- StandIns.h - What replaces a value that is cut -----------*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_REDUCE_STANDINS_H
#define MEMOPT_LIB_TOOLS_REDUCE_STANDINS_H

#include "mlir/IR/Operation.h"

namespace memopt::reduce {

class StandIns {
public:
  /// A value that can replace `value` once `op` is gone, or null. `value` is a
  /// result of `op`, or an argument of one of its regions.
  ///
  /// For a token, that is the state of its partition just before `op`, so no
  /// use becomes stale. For any other value, it is an operand of `op` that has
  /// the type, or else `getAny`.
  mlir::Value getBefore(mlir::Operation *op, mlir::Value value);

  /// A value of `type`, which is no token's, that is in scope in all of
  /// `region`: an argument of the function, a zero, or a new argument.
  mlir::Value getAny(mlir::Type type, mlir::Region *region);

private:
  llvm::DenseMap<std::pair<mlir::Region *, mlir::Type>, mlir::Value> zeros;
};

} // namespace memopt::reduce

#endif // MEMOPT_LIB_TOOLS_REDUCE_STANDINS_H
