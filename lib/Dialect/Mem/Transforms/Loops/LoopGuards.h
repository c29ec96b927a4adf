//===- LoopGuards.h - A place before an scf.for that does run ---*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_LOOPGUARDS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_LOOPGUARDS_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace memopt::mem::detail {

/// Puts each counted loop that may not run at all into an `if` of its dialect,
/// so that there is a place for what must be done only if it runs. The
/// destructor takes away those that were not used.
class LoopGuards {
public:
  explicit LoopGuards(mlir::FunctionOpInterface function);
  LoopGuards(const LoopGuards &) = delete;
  ~LoopGuards();

private:
  /// The block of each that holds its loop. Giving an op a result replaces the
  /// op, but keeps its blocks.
  llvm::SmallVector<mlir::Block *> guards;
};

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_LOOPGUARDS_H
