//===- UnswitchSlots.h - Take the allocator's test out of loops -*- C++ -*-===//

#ifndef MEMOPT_LIB_PIPELINES_UNSWITCHSLOTS_H
#define MEMOPT_LIB_PIPELINES_UNSWITCHSLOTS_H

#include "llvm/IR/PassManager.h"

namespace memopt::detail {

/// Unswitches the loops in which an object has moved from the heap to the
/// stack. Such an object gets its slot only if the allocator is the library's:
///
///     for (...) { p = free == __libc_free && ... ? slot : malloc(n); ... }
///
/// LLVM has unswitched its loops before our passes run. In the version that
/// this pass makes for the library's allocator, `p` is known to be the slot.
struct UnswitchSlotsPass : llvm::PassInfoMixin<UnswitchSlotsPass> {
  static llvm::StringRef name() { return "mem-unswitch-slots"; }
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

} // namespace memopt::detail

#endif // MEMOPT_LIB_PIPELINES_UNSWITCHSLOTS_H
