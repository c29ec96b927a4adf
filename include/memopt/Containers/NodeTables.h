//===- NodeTables.h - Give tables pooled nodes and a flat index -*- C++ -*-===//
//
// All tables of one type change together, or none does. They change if no other
// code can get hold of one, and each member that is used has a thunk in
// runtime/Models/NodeStore.h.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_CONTAINERS_NODETABLES_H
#define MEMOPT_CONTAINERS_NODETABLES_H

#include "memopt/Containers/Summary.h"
#include "llvm/IR/Module.h"

namespace memopt::containers {

/// Redirects the members of each type of table that may have pooled nodes, and
/// sets its `mode` or its `nodeObstacle`. For link-time optimization it leaves
/// the choice to `chooseAtLink`, and both ways in the code.
void redirectTables(llvm::Module &module, Summary &summary);

/// Leaves in a module for link-time optimization what `chooseAtLink` needs.
void saveForLink(llvm::Module &module, Summary summary);

/// Makes the choice for a linked module. Returns the summaries of its parts,
/// each with the modes and obstacles of the whole.
std::vector<Summary> chooseAtLink(llvm::Module &module);

} // namespace memopt::containers

#endif // MEMOPT_CONTAINERS_NODETABLES_H
