//===- StronglyConnected.h - Strongly connected components ------*- C++ -*-===//

#ifndef MEMOPT_SUPPORT_STRONGLYCONNECTED_H
#define MEMOPT_SUPPORT_STRONGLYCONNECTED_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace memopt::detail {

/// Visits the components of a graph on the nodes below `size`, each after all
/// that it leads to. All calls of `successors` come before the first visit.
void forEachComponent(
    unsigned size,
    llvm::function_ref<llvm::ArrayRef<unsigned>(unsigned)> successors,
    llvm::function_ref<void(llvm::ArrayRef<unsigned>)> visit);

} // namespace memopt::detail

#endif // MEMOPT_SUPPORT_STRONGLYCONNECTED_H
