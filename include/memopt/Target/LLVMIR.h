//===- LLVMIR.h - LLVM IR in and out ----------------------------*- C++ -*-===//
//
// Upstream's translations, made to take any valid input and to lose next to
// nothing. A definition that cannot pass through MLIR is only declared there,
// with a remark, and comes back as it was. See docs/llvm-ir.md.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_TARGET_LLVMIR_H
#define MEMOPT_TARGET_LLVMIR_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace memopt {

/// Adds what the functions below need to `registry`.
void registerLLVMIRTranslations(mlir::DialectRegistry &registry);

/// Whether `contents` is LLVM IR, as text or bitcode, rather than MLIR.
bool isLLVMIR(llvm::StringRef contents);

/// Reads and verifies LLVM IR, and translates it to the LLVM dialect. Text must
/// be followed by a null byte. What the dialect cannot hold goes into an
/// attribute of the module, for `exportLLVMIR`. Returns null after an error.
mlir::OwningOpRef<mlir::ModuleOp> importLLVMIR(llvm::MemoryBufferRef input,
                                               mlir::MLIRContext *context);

/// Translates `module` to verified LLVM IR. Returns null after an error.
std::unique_ptr<llvm::Module> exportLLVMIR(mlir::ModuleOp module,
                                           llvm::LLVMContext &llvmContext);

enum class TransformResult {
  Done,
  /// An error was reported, and the module is as it was.
  Untouched,
  /// An error was reported, and the module must not be used.
  Broken
};

/// Imports `module`, which must be valid, calls `transform`, verifies the
/// result and puts it in its place. A function whose ops are the same but for
/// their locations keeps the body that it had. This is for use inside a
/// compiler: it leaves the handling of LLVM's fatal errors to the caller.
TransformResult transformLLVMIR(
    llvm::Module &module, mlir::MLIRContext *context,
    llvm::function_ref<mlir::LogicalResult(mlir::ModuleOp)> transform);

} // namespace memopt

#endif // MEMOPT_TARGET_LLVMIR_H
