//===- Handlers.h - Where std::bad_alloc may be caught ----------*- C++ -*-===//
//
// A lifted container stops the program when memory runs out, where the library
// throws. No program can tell unless it catches that exception, since one that
// is not caught stops it too. So only containers that no such handler is above
// are lifted.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_HANDLERS_H
#define MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_HANDLERS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace memopt::coll::lift {

/// Returns true if the function of `call` may catch a `std::bad_alloc` or a
/// `std::length_error` that the call throws.
bool catchesAllocation(const llvm::CallBase &call);

/// Returns true if the program has a say in what happens when memory runs out,
/// even if it catches nothing.
bool handlesAllocation(const llvm::Module &module);

/// Marks the throws of `std::out_of_range` that nothing can catch as calls that
/// do not unwind. They stop the program either way.
void markUncaughtRanges(llvm::Module &module);

/// Returns `functions`, and all that call one of them, directly or not.
llvm::SetVector<llvm::Function *>
findCallers(llvm::ArrayRef<llvm::Function *> functions);

/// Returns the functions above which no handler can be, for those exceptions.
/// So that `wanted` are among them, it gives the calls that start at `main` or
/// at a function that cannot throw copies of their own.
llvm::SetVector<llvm::Function *>
isolateUncaught(llvm::ArrayRef<llvm::Function *> wanted, bool hasExceptions);

} // namespace memopt::coll::lift

#endif // MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_HANDLERS_H
