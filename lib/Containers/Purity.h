//===- Purity.h - Whether functions on keys have effects --------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONTAINERS_PURITY_H
#define MEMOPT_LIB_CONTAINERS_PURITY_H

#include "llvm/IR/Module.h"

namespace memopt::containers {

/// Returns those of `functions` that may write memory or throw. They need not
/// have been optimized.
llvm::SmallPtrSet<const llvm::Function *, 4>
findImpure(const llvm::Module &module,
           llvm::ArrayRef<const llvm::Function *> functions);

} // namespace memopt::containers

#endif // MEMOPT_LIB_CONTAINERS_PURITY_H
