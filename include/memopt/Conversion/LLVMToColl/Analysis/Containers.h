//===- Containers.h - Where a module keeps its containers -------*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_LLVMTOCOLL_ANALYSIS_CONTAINERS_H
#define MEMOPT_CONVERSION_LLVMTOCOLL_ANALYSIS_CONTAINERS_H

#include "memopt/Conversion/LLVMToColl/Analysis/MemberCalls.h"
#include "llvm/ADT/MapVector.h"

namespace memopt::coll::lift {

/// A container at an offset from some address.
struct Container {
  int64_t offset;
  const ContainerType *type;
  /// An op that uses it, at best the one that makes it.
  mlir::Operation *site;
  bool isMadeThere;
};

/// A container that is no candidate for lifting.
struct UnliftableContainer {
  mlir::Operation *site;
  const ContainerType *type;
  llvm::StringLiteral reason;
};

struct Containers {
  /// For each `llvm.alloca` that holds any, in the order of their offsets.
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<Container, 1>> locals;
  llvm::SmallVector<UnliftableContainer> unliftable;
};

/// Follows each container's address back to where it comes from. The result
/// only proposes: it is `findUses` that makes sure.
Containers findContainers(Program &program);

} // namespace memopt::coll::lift

#endif // MEMOPT_CONVERSION_LLVMTOCOLL_ANALYSIS_CONTAINERS_H
