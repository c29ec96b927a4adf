//===- Shortcuts.h - Call faster twins of library functions -----*- C++ -*-===//
//
// A shortcut leaves the same objects as the library's function does. So unlike
// the other models, it needs to know nothing of who else sees them, and two
// files need not agree on it.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_CONTAINERS_SHORTCUTS_H
#define MEMOPT_CONTAINERS_SHORTCUTS_H

#include "memopt/Containers/Summary.h"
#include "llvm/IR/Module.h"

namespace memopt::containers {

/// Redirects the direct calls of each function that has a shortcut, and removes
/// the shortcuts from `summary`.
void takeShortcuts(llvm::Module &module, Summary &summary);

} // namespace memopt::containers

#endif // MEMOPT_CONTAINERS_SHORTCUTS_H
