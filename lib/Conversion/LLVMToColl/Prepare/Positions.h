//===- Positions.h - From iterators of tables to cursors --------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_POSITIONS_H
#define MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_POSITIONS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace memopt::coll::lift {

/// Returns the values that may be a result of `kPositionFunction`, or come from
/// one by phis, selects, casts and steps. Each comes after one of its sources.
llvm::SetVector<llvm::Instruction *> findPositions(llvm::Module &module);

/// Replaces each position with a table and a cursor. Returns the functions that
/// it has changed.
llvm::SetVector<llvm::Function *> resolvePositions(llvm::Module &module);

} // namespace memopt::coll::lift

#endif // MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_POSITIONS_H
