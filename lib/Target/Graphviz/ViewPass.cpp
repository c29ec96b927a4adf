//===- ViewPass.cpp - The pass that draws graphs --------------------------===//

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Support/OutputFiles.h"
#include "memopt/Target/Graphs.h"

namespace memopt {
#define GEN_PASS_DEF_MEMVIEWPASS
#include "memopt/Target/Graphs.h.inc"
} // namespace memopt

using namespace mlir;
using namespace memopt;

namespace {

struct MemViewPass : memopt::impl::MemViewPassBase<MemViewPass> {
  using Base::Base;

  FailureOr<GraphOptions> readOptions() {
    Location loc = getOperation().getLoc();
    GraphOptions options{.function = function,
                         .wholeProgram = wholeProgram,
                         .maxNodes = maxNodes,
                         .foldAbove = foldAbove};
    if (format == "html" || (format.empty() && output.ends_with(".html")))
      options.format = GraphFormat::Html;
    else if (format == "html-fragment")
      options.format = GraphFormat::HtmlFragment;
    else if (format != "dot" && !format.empty())
      return emitError(loc) << "unknown format '" << format.getValue()
                            << "'; use dot, html or html-fragment";
    if (loop)
      options.loop = loop;
    if (partition.empty())
      return options;
    unsigned index = mem::kIOIndex;
    if (partition != "io" && (StringRef(partition).getAsInteger(10, index) ||
                              index >= mem::kMaxPartitions))
      return emitError(loc)
             << "a partition is a number below " << mem::kMaxPartitions
             << " or 'io', not '" << partition.getValue() << "'";
    options.partition = index;
    return options;
  }

  void runOnOperation() override {
    FailureOr<GraphOptions> options = readOptions();
    std::string text;
    llvm::raw_string_ostream stream(text);
    auto draw = pointsTo ? writePointsToGraph : writeFunctionGraph;
    if (failed(options) || failed(draw(getOperation(), stream, *options)))
      return signalPassFailure();
    if (llvm::Error error = memopt::detail::writeOutput(output, text)) {
      emitError(getOperation().getLoc()) << toString(std::move(error));
      return signalPassFailure();
    }
    markAllAnalysesPreserved();
  }
};

} // namespace
