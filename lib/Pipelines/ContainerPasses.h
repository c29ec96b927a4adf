//===- ContainerPasses.h - LLVM's passes for containers ---------*- C++ -*-===//

#ifndef MEMOPT_LIB_PIPELINES_CONTAINERPASSES_H
#define MEMOPT_LIB_PIPELINES_CONTAINERPASSES_H

#include "memopt/Containers/Reports.h"
#include "llvm/IR/PassManager.h"

namespace memopt::detail {

/// Gives standard tables pooled nodes. Lifts containers, optimizes them, and
/// lowers them again.
///
/// LLVM counts branches, and later applies the counts, after this pass. That is
/// too late to steer the choice of layouts, and another choice would make the
/// counts useless. So for a module with lifted containers this pass runs LLVM's
/// pass itself, and has the pipeline skip it once.
class LiftPass : public llvm::PassInfoMixin<LiftPass> {
public:
  static llvm::StringRef name() { return containers::kLiftRemarks; }
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &analyses);
  void printPipeline(llvm::raw_ostream &stream,
                     llvm::function_ref<llvm::StringRef(llvm::StringRef)>) {
    stream << name();
  }

  /// The name of the pass to skip, which is shared with the callback that does
  /// so.
  std::shared_ptr<llvm::StringRef> toSkip = std::make_shared<llvm::StringRef>();

private:
  void applyProfile(llvm::Module &module,
                    llvm::ModuleAnalysisManager &analyses);
  bool liftStandard(llvm::Module &module, containers::Summary &summary,
                    llvm::ModuleAnalysisManager &analyses);
};

/// Decides at link time which standard tables get pooled nodes.
struct ChooseNodesPass : llvm::PassInfoMixin<ChooseNodesPass> {
  static llvm::StringRef name() { return containers::kNodeRemarks; }
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &);
};

} // namespace memopt::detail

#endif // MEMOPT_LIB_PIPELINES_CONTAINERPASSES_H
