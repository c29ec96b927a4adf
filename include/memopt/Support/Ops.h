//===- Ops.h - What both dialects ask about upstream's ops ------*- C++ -*-===//

#ifndef MEMOPT_SUPPORT_OPS_H
#define MEMOPT_SUPPORT_OPS_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt::detail {

inline bool isDebugOp(mlir::Operation *op) {
  using namespace mlir::LLVM;
  return mlir::isa<DbgValueOp, DbgDeclareOp, DbgLabelOp>(op);
}

/// Whether `op` may run where it would not have. Upstream calls some divisions
/// pure, though they may trap.
inline bool canSpeculate(mlir::Operation *op) {
  using namespace mlir;
  return isPure(op) && op->getNumRegions() == 0 &&
         !isa<LLVM::UDivOp, LLVM::SDivOp, LLVM::URemOp, LLVM::SRemOp,
              arith::RemUIOp, arith::RemSIOp, arith::FloorDivSIOp>(op);
}

} // namespace memopt::detail

#endif // MEMOPT_SUPPORT_OPS_H
