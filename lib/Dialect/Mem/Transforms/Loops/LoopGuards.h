//===- LoopGuards.h - A place before an scf.for that does run ---*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_LOOPGUARDS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_LOOPGUARDS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt::mem::detail {

/// Puts each `scf.for` that may not run at all into an `scf.if`, so that there
/// is a place for what must be done only if it runs. The destructor takes away
/// those that were not used.
class LoopGuards {
public:
  explicit LoopGuards(mlir::LLVM::LLVMFuncOp function);
  LoopGuards(const LoopGuards &) = delete;
  ~LoopGuards();

private:
  llvm::SmallVector<mlir::Operation *> tests;
};

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_LOOPGUARDS_H
