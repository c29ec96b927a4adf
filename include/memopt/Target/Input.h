//===- Input.h - Read a module of any kind ----------------------*- C++ -*-===//

#ifndef MEMOPT_TARGET_INPUT_H
#define MEMOPT_TARGET_INPUT_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace memopt {

/// Reads and verifies MLIR text or bytecode, or LLVM IR as text or bitcode,
/// told apart by content. If `input` is none of them, is invalid, or is past a
/// limit of docs/limits.md, emits an error that names it and returns null.
///
/// The result does not refer to `input`, which need not end in a null byte.
/// For LLVM IR, `context` needs `registerLLVMIRTranslations`.
mlir::OwningOpRef<mlir::ModuleOp> readModule(llvm::MemoryBufferRef input,
                                             mlir::MLIRContext *context);

/// The same for the file at `path`. `-` is standard input.
mlir::OwningOpRef<mlir::ModuleOp> readModuleFile(llvm::StringRef path,
                                                 mlir::MLIRContext *context);

namespace detail {
/// For a tool that leaves the parsing to others: fails, after an error, on
/// whatever `readModule` keeps from the parsers. It does not read bytecode.
mlir::LogicalResult screenInput(llvm::MemoryBufferRef input,
                                mlir::MLIRContext *context);

/// Reads bytecode, and checks it against the limits, but does not verify it.
mlir::LogicalResult readBytecode(llvm::MemoryBufferRef input,
                                 mlir::Block &block,
                                 mlir::MLIRContext *context);
} // namespace detail
} // namespace memopt

#endif // MEMOPT_TARGET_INPUT_H
