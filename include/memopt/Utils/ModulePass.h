//===- ModulePass.h - Run a pass on nested modules too ----------*- C++ -*-===//
//
// Each `builtin.module` is a translation unit of its own. Our analyses and
// rewrites take one at a time, and count all others as outside code. See
// "Nested modules" in docs/mem-opt.md.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_UTILS_MODULEPASS_H
#define MEMOPT_UTILS_MODULEPASS_H

#include "memopt/Utils/Remarks.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/AnalysisManager.h"

namespace memopt {

/// One of the modules that `forEachModule` visits.
struct ModuleVisit {
  /// Whether the option `whole-program` holds for this module, given its value.
  /// It does not if another module has code too, which a remark then says.
  bool isWholeProgram(bool option) const;

  /// The symbols that outside code names, given the option `entry-points`:
  /// those that it lists, and those that other modules have too. It fails with
  /// an error if no module has one that is listed.
  mlir::FailureOr<std::vector<std::string>>
  getEntryPoints(llvm::ArrayRef<std::string> option) const;

  /// Starts this module's part of a report. The root has no heading.
  void printHeading(llvm::raw_ostream &stream) const {
    if (!path.empty())
      stream << "module " << path << '\n';
  }

  mlir::ModuleOp module;
  /// For reports: `@outer::@inner`, with `#N` for the Nth nested module if it
  /// has no name. It is empty for the root.
  std::string path;
  bool isAlone = false;
  /// `module` is a stand-in that holds the contents of a `gpu.module`. The
  /// host's library and stack are not there.
  bool isDevice = false;
  /// How many symbol tables have each name.
  const llvm::StringMap<unsigned> *symbolCounts = nullptr;
};

/// An analysis that spares `forEachModule` its search of the whole IR. None of
/// our passes nests modules where none were, so all of them preserve it.
struct ModuleNesting {
  explicit ModuleNesting(mlir::Operation *) {}

  /// The root is known to hold no module, and all functions directly.
  bool isFlat = false;
};

/// Calls `visit` on `root` and on each module nested in it, outermost first,
/// but for those that hold only other modules. During the call, the module
/// looks as if it stood alone:
///
/// - The symbol tables nested in it are empty.
/// - It has the data layout and the triple that it inherits.
/// - An op in it refers to each of its symbols that other modules refer to, so
///   that they escape.
///
/// With `visitsDevices`, each `gpu.module` is visited too. Functions in any
/// other op get a warning that names `pass`. A module in a function's body is
/// an error.
mlir::LogicalResult
forEachModule(mlir::ModuleOp root, llvm::StringRef pass,
              llvm::function_ref<void(const ModuleVisit &)> visit,
              bool visitsDevices = false, ModuleNesting *nesting = nullptr);

/// Derives from `PassBase`, a pass on modules, one that uses `forEachModule`.
template <typename PassBase, bool VisitsDevices = false>
class ModulePass : public PassBase {
public:
  using Base = ModulePass;
  using PassBase::PassBase;

protected:
  virtual void runOnModule(mlir::ModuleOp module) = 0;

  // These four are for `runOnModule` to call.

  const ModuleVisit &getVisit() const { return *current; }
  /// Returns the cached `AnalysisT` of the module, or makes it.
  template <typename AnalysisT>
  AnalysisT &getModuleAnalysis() {
    return getModuleManager().template getAnalysis<AnalysisT, mlir::ModuleOp>();
  }
  /// Says that all analyses of the module still hold.
  void preserveAnalyses() { ++preserved; }
  /// The options `whole-program` and `entry-points` of this pass, for its
  /// analyses. An unknown entry point makes the pass fail.
  template <typename OptionsT>
  OptionsT getLinkOptions() {
    OptionsT options;
    options.wholeProgram = getVisit().isWholeProgram(this->wholeProgram);
    if (auto names = getVisit().getEntryPoints(this->entryPoints);
        mlir::succeeded(names))
      options.entryPoints = std::move(*names);
    else
      this->signalPassFailure();
    return options;
  }

  /// The reporter whose category is the name of this pass.
  Reporter getReporter() const { return {this->getArgument()}; }

  void runOnOperation() override {
    unsigned visited = preserved = 0;
    auto run = [&](const ModuleVisit &visit) {
      // The analyses of a stand-in must end with it.
      mlir::ModuleAnalysisManager own(visit.module, nullptr);
      standInManager = &own;
      current = &visit;
      ++visited;
      runOnModule(visit.module);
      standInManager = nullptr;
    };
    if (mlir::failed(forEachModule(
            this->getOperation(), this->getArgument(), run, VisitsDevices,
            &this->template getAnalysis<ModuleNesting>())))
      this->signalPassFailure();
    this->template markAnalysesPreserved<ModuleNesting>();
    if (preserved == visited)
      this->markAllAnalysesPreserved();
  }

  /// The analyses of the module that is being visited.
  mlir::AnalysisManager getModuleManager() {
    if (current->isDevice)
      return *standInManager;
    mlir::AnalysisManager manager = this->getAnalysisManager();
    return current->module == this->getOperation()
               ? manager
               : manager.nest(current->module);
  }

private:
  const ModuleVisit *current = nullptr;
  mlir::ModuleAnalysisManager *standInManager = nullptr;
  unsigned preserved = 0;
};

/// The same for a pass that is as right on a GPU as on the host.
template <typename PassBase>
using HostOrDevicePass = ModulePass<PassBase, /*VisitsDevices=*/true>;

} // namespace memopt

#endif // MEMOPT_UTILS_MODULEPASS_H
