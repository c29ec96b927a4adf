//===- OriginalOrder.h - Undo the reordering of a round trip ----*- C++ -*-===//
//
// A trip through MLIR reorders blocks, the incoming values of phis, and every
// use list. None of that has a meaning, but LLVM's later passes break their
// ties by it, so a function that no pass has changed could come out slower.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_TARGET_LLVMIR_ORIGINALORDER_H
#define MEMOPT_LIB_TARGET_LLVMIR_ORIGINALORDER_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace memopt::detail {

/// For each exported terminator that stands for an original one, the number of
/// that one's block.
using BlockNumbers = llvm::DenseMap<llvm::Instruction *, unsigned>;

/// Gives exported functions the order of their originals, as far as the two
/// still correspond. A wrong match costs only order, never meaning.
class OriginalOrder {
public:
  /// Orders the blocks and phis of `exported`, and notes the order of the uses
  /// in `original`, whose body may then be erased.
  void adopt(llvm::Function &exported, llvm::Function &original,
             const BlockNumbers &numbers);

  /// Orders the use lists in `function`, which has received an adopted body.
  void sortUses(llvm::Function &function) const;

private:
  /// From 1 up, the place of a use in the list of the value that it uses.
  llvm::DenseMap<const llvm::Use *, unsigned> ranks;
};

} // namespace memopt::detail

#endif // MEMOPT_LIB_TARGET_LLVMIR_ORIGINALORDER_H
