//===- OldOutputs.h - Undoes what a failed command wrote --------*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_CC_OLDOUTPUTS_H
#define MEMOPT_LIB_TOOLS_CC_OLDOUTPUTS_H

#include "Processes.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Chrono.h"

namespace memopt::detail {

/// The files that some jobs are about to replace, as they are before that.
class OldOutputs {
public:
  explicit OldOutputs(llvm::ArrayRef<Command> jobs);
  ~OldOutputs();

  /// Puts back each output that the jobs did not complete, dated 1970, or else
  /// removes it. After an interrupt, none counts as complete.
  void restore(const Failure &failure) const;

private:
  struct Output;
  std::vector<Output> outputs;
  llvm::sys::TimePoint<std::chrono::seconds> start;
};

} // namespace memopt::detail

#endif // MEMOPT_LIB_TOOLS_CC_OLDOUTPUTS_H
