//===- Checker.h - Put the checker into a module ----------------*- C++ -*-===//

#ifndef MEMOPT_LIB_INSTRUMENTATION_CHECKER_H
#define MEMOPT_LIB_INSTRUMENTATION_CHECKER_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace memopt::check {

/// A private copy of runtime/Check.
class Runtime {
public:
  /// Reports an error if the code is not for the target of `module`.
  static mlir::FailureOr<Runtime> load(mlir::ModuleOp module);

  void moveInto(mlir::ModuleOp module, llvm::StringRef tables);
  /// The function `memCheck<name>`. Those that the pass is to fill in have no
  /// body.
  mlir::LLVM::LLVMFuncOp get(llvm::StringRef name) const {
    return functions.at(name);
  }

private:
  mlir::OwningOpRef<mlir::ModuleOp> code;
  llvm::StringMap<mlir::LLVM::LLVMFuncOp> functions;
};

} // namespace memopt::check

#endif // MEMOPT_LIB_INSTRUMENTATION_CHECKER_H
