//===- Sharing.h - Keep changed inline functions apart ----------*- C++ -*-===//
//
// Each file has a copy of the inline functions that it uses, and the linker
// keeps one. A copy that works on our nodes must not be taken for one that
// works on the library's, nor the other way round.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_CONTAINERS_SHARING_H
#define MEMOPT_LIB_CONTAINERS_SHARING_H

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/GlobalValue.h"

namespace memopt::containers {

/// Returns the functions, variables and aliases that refer to `symbol`.
llvm::SmallSetVector<llvm::GlobalValue *, 8>
findUsers(llvm::GlobalValue &symbol);

/// Returns true if no program can tell whether this file has its own copy of
/// `symbol`, provided that no object with a pointer to it leaves the file.
bool canBeUnshared(const llvm::GlobalValue &symbol);

/// Unshares `changed` and all that refers to it, directly or not. That takes in
/// the library's tables of virtual functions, and the program's that are in
/// `privateClasses`. With `isForLTO` the symbols get new names, which all files
/// with a summary share. Otherwise they become internal.
void unshareUsers(llvm::ArrayRef<llvm::GlobalValue *> changed,
                  const llvm::StringSet<> &privateClasses, bool isForLTO);

/// Returns true for a symbol that got such a name.
bool isUnshared(const llvm::GlobalValue &symbol);

} // namespace memopt::containers

#endif // MEMOPT_LIB_CONTAINERS_SHARING_H
