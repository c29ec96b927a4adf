//===- ModuleBytes.h - Modules from bytes, and to bytes ---------*- C++ -*-===//
//
// Each function reports its errors as diagnostics.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_EXECUTIONENGINE_MODULEBYTES_H
#define MEMOPT_EXECUTIONENGINE_MODULEBYTES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace memopt::detail {

/// Reads what clang writes with its passes turned off, and runs SROA on it.
mlir::OwningOpRef<mlir::ModuleOp> readFrontEndIR(llvm::StringRef bitcode,
                                                 llvm::StringRef name,
                                                 mlir::MLIRContext *context);

/// Leaves `module` as it is.
mlir::LogicalResult writeBytecode(mlir::ModuleOp module,
                                  llvm::raw_ostream &stream);

/// Reads what `writeBytecode` has just written, and so checks nothing.
mlir::OwningOpRef<mlir::ModuleOp> readOwnBytecode(llvm::StringRef bytecode,
                                                  mlir::MLIRContext *context);

/// Prints text for parsers that know none of the dialects: in the generic form,
/// with no alias and no resource.
void printPortable(mlir::ModuleOp module, llvm::raw_ostream &stream);

enum class LLVMFormat { Text, Bitcode, Object };

/// Exports `module`, which may change on the way. An object file is position
/// independent, and is for the module's target, or else for this machine's.
mlir::LogicalResult writeLLVM(mlir::ModuleOp module, llvm::raw_ostream &stream,
                              LLVMFormat format, bool optimize);

} // namespace memopt::detail

#endif // MEMOPT_EXECUTIONENGINE_MODULEBYTES_H
