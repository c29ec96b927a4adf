//===- Calls.h - Who calls whom, and what calls do to refs ------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_ANALYSIS_CALLS_H
#define MEMOPT_DIALECT_COLL_ANALYSIS_CALLS_H

#include "memopt/Analysis/CallGraph/CallGraph.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace memopt::coll {

/// Returns true if the linker may put a different function in its place.
bool isInterposable(mlir::FunctionOpInterface function);

/// The direct calls of a module: `func.call` and `coll.invoke`. In both, the
/// first operands are the arguments.
class Calls : public CallGraph {
public:
  explicit Calls(mlir::ModuleOp module);

  /// Returns true if `function` has a body, and no callers but the direct ones.
  bool areAllCallersKnown(mlir::FunctionOpInterface function) const;

  enum class Access { Any, Write };

  /// Returns true if `op` may make such an access to the part of an object that
  /// `read` reads.
  bool mayAccess(mlir::Operation *op, RefReadOp read, Access access);

private:
  bool mayAccess(mlir::Operation *op, mlir::Type ref, PathRef path,
                 Access access) const;

  /// For a ref type and an access, the functions that may make it.
  llvm::DenseMap<std::pair<mlir::Type, Access>,
                 llvm::DenseSet<mlir::Operation *>>
      accessors;
};

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_ANALYSIS_CALLS_H
