//===- Obstacles.h - What cannot pass through MLIR --------------*- C++ -*-===//

#ifndef MEMOPT_TARGET_LLVMIR_OBSTACLES_H
#define MEMOPT_TARGET_LLVMIR_OBSTACLES_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace memopt::detail {

/// Symbols that MLIR sees only as declarations, each with the reason. A
/// variable that has no reason is not even declared, unless MLIR sees a use.
using SetAside = llvm::MapVector<llvm::GlobalValue *, std::string>;

/// Finds what upstream is known to refuse, crash on or change in meaning.
SetAside findObstacles(llvm::Module &module);

/// The definitions that no code may be added to: the resolvers of ifuncs, which
/// run before libc is ready; `memcpy`, `memmove` and `memset`, which the code
/// generator calls unseen; and all that these reach by direct calls.
llvm::SetVector<llvm::Function *> findLowLevelCode(llvm::Module &module);

/// Adds to `setAside` until no block's address crosses its border.
void closeOverBlockAddresses(llvm::Module &module, SetAside &setAside);

} // namespace memopt::detail

#endif // MEMOPT_TARGET_LLVMIR_OBSTACLES_H
