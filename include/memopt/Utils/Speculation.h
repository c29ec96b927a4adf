//===- Speculation.h - Which ops may run where they did not -----*- C++ -*-===//

#ifndef MEMOPT_UTILS_SPECULATION_H
#define MEMOPT_UTILS_SPECULATION_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt {

/// Whether `op` only tells a debugger something. It must never change what an
/// analysis or a pass decides.
inline bool isDebugOp(mlir::Operation *op) {
  using namespace mlir::LLVM;
  return mlir::isa<DbgValueOp, DbgDeclareOp, DbgLabelOp>(op);
}

/// Whether `op` may run on a path where it would not have: it has no effect and
/// cannot trap. The ops that are listed here are ones that upstream declares
/// pure, though they may trap or depend on hidden state.
inline bool canSpeculate(mlir::Operation *op) {
  using namespace mlir;
  return isPure(op) && op->getNumRegions() == 0 &&
         !isa<LLVM::UDivOp, LLVM::SDivOp, LLVM::URemOp, LLVM::SRemOp,
              arith::RemUIOp, arith::RemSIOp, arith::FloorDivSIOp,
              LLVM::InlineAsmOp, LLVM::FPExceptionBehaviorOpInterface>(op);
}

} // namespace memopt

#endif // MEMOPT_UTILS_SPECULATION_H
