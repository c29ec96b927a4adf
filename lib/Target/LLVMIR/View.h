//===- View.h - The copy of a module that MLIR gets -------------*- C++ -*-===//

#ifndef MEMOPT_LIB_TARGET_LLVMIR_VIEW_H
#define MEMOPT_LIB_TARGET_LLVMIR_VIEW_H

#include "memopt/Target/LLVMIR/Obstacles.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace memopt::detail {

/// Copies `module` without its debug info and the metadata that notes carry.
/// What is set aside is only declared, and what that names is listed in globals
/// that outside code can read. `copies` gets the copy of each symbol, and of
/// each value that a constant or metadata refers to.
std::unique_ptr<llvm::Module> makeView(llvm::Module &module,
                                       const SetAside &setAside,
                                       llvm::ValueToValueMapTy &copies);

/// Makes a symbol like `original` in `module`, with no contents or metadata.
llvm::GlobalValue *copySymbol(const llvm::GlobalValue &original,
                              llvm::Type *valueType, llvm::Module &module);

/// Puts `to` into its own module's comdat of the name that `from` is in.
void copyComdat(const llvm::GlobalObject &from, llvm::GlobalObject &to);

/// The initializer, aliasee or resolver of what is not a function, or null.
llvm::Constant *getContents(llvm::GlobalValue &symbol);
void setContents(llvm::GlobalValue &symbol, llvm::Constant *contents);

} // namespace memopt::detail

#endif // MEMOPT_LIB_TARGET_LLVMIR_VIEW_H
