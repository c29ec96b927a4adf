//===- Plan.h - What to check at each op ------------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_INSTRUMENTATION_PLAN_H
#define MEMOPT_LIB_INSTRUMENTATION_PLAN_H

#include "memopt/RuntimeLibrary/CheckTables.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace memopt::check {

/// A number of bytes: the product of `factor`, `counts` and the size of `type`.
struct Size {
  uint64_t factor = 1;
  llvm::SmallVector<mlir::Value, 2> counts = {};
  mlir::Type type = {};
};

struct PlannedAccess {
  Ref<Access> access;
  mlir::Value pointer;
  Size size;
};

struct PlannedOp {
  mlir::Operation *op;
  Ref<Op> record;
  llvm::SmallVector<PlannedAccess, 1> accesses = {};
  /// Set if the result is new memory. Without a size, it is a string.
  Ref<Allocation> allocation = {};
  std::optional<Size> size = {};
  mlir::Value freed = {};
  /// For an indirect call, all that it may run. Empty if that is not checked.
  llvm::SmallVector<mlir::LLVM::LLVMFuncOp, 0> targets = {};
  /// Dynamic stack slots may be gone after it.
  bool restoresStack = false;
};

/// A `byval` argument.
struct PlannedCopy {
  mlir::BlockArgument argument;
  mlir::Type type;
  Ref<Allocation> allocation;
  uint64_t alignment;
};

struct PlannedFunction {
  mlir::LLVM::LLVMFuncOp function;
  Ref<Function> record;
  llvm::SmallVector<PlannedCopy, 0> copies = {};
  std::vector<PlannedOp> ops = {};
};

struct PlannedGlobal {
  mlir::LLVM::GlobalOp global;
  Ref<Object> object;
};

struct Plan {
  std::string tables;
  std::vector<PlannedGlobal> globals;
  std::vector<PlannedFunction> functions;
};

/// Decodes the functions that are encoded, and analyses the module.
mlir::FailureOr<Plan> makePlan(mlir::ModuleOp module, bool wholeProgram);

} // namespace memopt::check

#endif // MEMOPT_LIB_INSTRUMENTATION_PLAN_H
