//===- Remarks.h - Say what a pass did, or why not --------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_REMARKS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_REMARKS_H

#include "memopt/Support/Bisect.h"
#include "mlir/IR/Operation.h"

namespace memopt::mem::detail {

/// If so, a pass must use one thread: MLIR's remark engine has no lock.
inline bool wantsRemarks(mlir::MLIRContext *context) {
  return context->getRemarkEngine();
}

/// The remarks of one pass. A message is built only if remarks are on.
struct Reporter {
  using Message = llvm::function_ref<std::string()>;

  llvm::StringLiteral pass;

  /// Asks the debug counter, once all else allows the rewrite.
  bool mayRewrite(mlir::Operation *op) const {
    return memopt::detail::mayRewrite(pass, op);
  }
  void passed(mlir::Operation *op, llvm::StringRef name, Message message) const;
  void missed(mlir::Operation *op, llvm::StringRef name, Message message) const;
};

/// Such as "load", "memcpy" or "call of 'puts'".
std::string describeKind(mlir::Operation *op);
/// Such as "the store at a.c:3:5".
std::string describeOp(mlir::Operation *op);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_REMARKS_H
