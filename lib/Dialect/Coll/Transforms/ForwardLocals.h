//===- ForwardLocals.h - Take copies of elements out of memory --*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_FORWARDLOCALS_H
#define MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_FORWARDLOCALS_H

#include "memopt/Utils/TypeLayout.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace memopt::coll {

/// Replaces loads of `llvm.alloca`s that do not escape with the values stored.
/// Returns true if anything changed.
bool forwardLocals(mlir::FunctionOpInterface function, const Layout &layout);

} // namespace memopt::coll

#endif // MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_FORWARDLOCALS_H
