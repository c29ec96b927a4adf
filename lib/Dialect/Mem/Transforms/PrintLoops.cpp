//===- PrintLoops.cpp - Print the results of the dependence analysis ------===//

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/Dependence/LoopReport.h"
#include "memopt/Analysis/ModRef/MemoryAnalysis.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Support/OutputFiles.h"
#include "memopt/Utils/ModulePass.h"

namespace memopt::mem {
#define GEN_PASS_DEF_PRINTLOOPSPASS
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;

namespace {

struct PrintLoopsPass
    : HostOrDevicePass<mem::impl::PrintLoopsPassBase<PrintLoopsPass>> {
  using Base::Base;

  void runOnModule(ModuleOp module) override {
    llvm::raw_string_ostream out(text);
    if (!json)
      getVisit().printHeading(out);
    const ModRefAnalysis &modRef =
        getModuleAnalysis<MemoryAnalysis>().getModRef(
            getLinkOptions<PointsToOptions>());
    LoopAnalysis analysis(getModuleAnalysis<AliasQueries>(), &modRef);
    for (auto function : module.getOps<FunctionOpInterface>()) {
      if (function.isExternal())
        continue;
      llvm::json::Object report =
          describeLoops(function, analysis, modRef.getPointsTo());
      if (!getVisit().path.empty())
        report["module"] = getVisit().path;
      if (json)
        functions.push_back(std::move(report));
      else
        printLoopReport(out, report);
    }
    preserveAnalyses();
  }

  void runOnOperation() override {
    Base::runOnOperation();
    if (json)
      text = llvm::formatv("{0:2}\n",
                           llvm::json::Value(llvm::json::Object{
                               {"functions", std::exchange(functions, {})}}));
    std::string report = std::exchange(text, {});
    if (getPassState().irAndPassFailed.getInt())
      return;
    if (llvm::Error error = memopt::detail::writeOutput(output, report)) {
      emitError(getOperation().getLoc()) << toString(std::move(error));
      signalPassFailure();
    }
  }

  /// What the modules so far have added to the report, in one form or the
  /// other.
  std::string text;
  llvm::json::Array functions;
};

} // namespace
