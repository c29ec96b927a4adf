//===- Prepare.h - Get LLVM IR ready for lifting ----------------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_PREPARE_H
#define MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_PREPARE_H

#include "llvm/IR/Module.h"

namespace memopt::coll::lift {

class Binder;

/// Inlines what must always be, and promotes the locals of all functions.
void promoteLocals(llvm::Module &module);

/// Does the rest of `prepareForLifting`, and has `binder` bind the standard
/// containers on the way.
void prepareTrial(llvm::Module &module, Binder &binder);

/// Erases the functions and variables that nothing needs.
void eraseUnused(llvm::Module &module);

} // namespace memopt::coll::lift

#endif // MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_PREPARE_H
