//===- AsyncAccesses.h - Plain variables that change unseen -----*- C++ -*-===//
//
// C wants a flag that a signal handler or another thread sets to be volatile or
// atomic. Many programs use a plain one:
//
//   while (!stop)
//     *next++ = compute();
//
// That works with clang as long as its alias analysis fails to prove that the
// loop leaves `stop` alone. Ours would succeed, so mod/ref treats these
// accesses as it does volatile ones:
//
// - those to a field that a signal handler of the module names;
// - polling loads of a field that outside code, or a function that it may run,
//   can write.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_ANALYSIS_MODREF_ASYNCACCESSES_H
#define MEMOPT_LIB_ANALYSIS_MODREF_ASYNCACCESSES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace memopt::detail {

/// The functions that have the type of a signal handler, and whose address is
/// taken. `addressed` names the symbols whose addresses are taken in functions.
llvm::DenseSet<mlir::Operation *>
findSignalHandlers(mlir::ModuleOp module,
                   llvm::DenseSet<mlir::Attribute> addressed);

/// The loads of a loop-invariant address whose value, compared with a constant,
/// decides whether the loop ends.
llvm::DenseSet<mlir::Operation *>
findPollingLoads(mlir::LLVM::LLVMFuncOp function);

} // namespace memopt::detail

#endif // MEMOPT_LIB_ANALYSIS_MODREF_ASYNCACCESSES_H
