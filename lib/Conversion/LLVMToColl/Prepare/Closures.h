//===- Closures.h - Pass closures in registers ------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_CLOSURES_H
#define MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_CLOSURES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"

#include <map>

namespace memopt::coll::lift {

/// Returns true if a copy of the body may run in the place of a call. It may
/// not if the linker or the loader can pick another, or its assembly defines
/// labels.
bool canStandIn(const llvm::Function &function);

/// Returns true if a call of `callee` may go to a changed copy of it.
bool canBeCopied(const llvm::Function *callee);

/// Returns true if the address of `slot` is only used to read and write it, in
/// its own function and in those that it is passed to.
bool isOnlyAccessed(const llvm::AllocaInst *slot, bool calleesMayWrite);

/// Makes calls that cannot be inlined pass the words of a closure, not its
/// address, so that what it captures is not hidden in memory.
class ClosureUnpacker {
public:
  /// Returns the functions that it has changed or made.
  llvm::SetVector<llvm::Function *>
  run(llvm::Module &module,
      llvm::function_ref<bool(const llvm::Value *)> isClosure);

private:
  /// For each argument, the words that stand for it, or 0.
  using Words = std::vector<unsigned>;

  llvm::Function *getVariant(llvm::Function &callee, const Words &words);

  /// By the name of the callee, which may be erased in the meantime.
  std::map<std::pair<std::string, Words>, llvm::WeakVH> variants;
};

} // namespace memopt::coll::lift

#endif // MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_CLOSURES_H
