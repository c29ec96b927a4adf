//===- LLVMIR.h - LLVM IR in and out ----------------------------*- C++ -*-===//
//
// Upstream's translations, made safe for any input: whatever they refuse or
// crash on becomes a diagnostic.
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
/// be followed by a null byte. Returns null after an error.
mlir::OwningOpRef<mlir::ModuleOp> importLLVMIR(llvm::MemoryBufferRef input,
                                               mlir::MLIRContext *context);

/// Translates `module` to verified LLVM IR. Returns null after an error.
std::unique_ptr<llvm::Module> exportLLVMIR(mlir::ModuleOp module,
                                           llvm::LLVMContext &llvmContext);

} // namespace memopt

#endif // MEMOPT_TARGET_LLVMIR_H
