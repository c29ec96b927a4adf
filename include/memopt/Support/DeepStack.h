//===- DeepStack.h - Room for recursion -------------------------*- C++ -*-===//
//
// MLIR and LLVM recurse on whatever nests. The limits of docs/limits.md are
// chosen to fit these stacks, whatever `ulimit -s` says.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_SUPPORT_DEEPSTACK_H
#define MEMOPT_SUPPORT_DEEPSTACK_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace memopt::detail {

/// Calls `job` on this thread, but on a deep stack. It must not throw. Calls
/// may nest.
void runOnDeepStack(llvm::function_ref<void()> job);

/// Whether the current call of `runOnDeepStack` has ever filled its stack.
bool hasFilledDeepStack();

/// Gives a deep stack to each thread that this process starts from now on.
void deepenNewThreads();

} // namespace memopt::detail

#endif // MEMOPT_SUPPORT_DEEPSTACK_H
