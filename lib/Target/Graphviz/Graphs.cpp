//===- Graphs.cpp - Choose what to draw, and write it ---------------------===//

#include "memopt/Target/Graphs.h"

#include "Graph.h"
#include "Labels.h"
#include "LoopNumbers.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Utils/ModulePass.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::graphs;

using Functions = SmallVector<FunctionOpInterface>;

/// An error at `op` would print all of it in a note.
static InFlightDiagnostic reportAt(Operation *op) {
  return emitError(op->getLoc());
}

static FailureOr<Functions> findFunctions(ModuleOp module, StringRef name) {
  Functions functions;
  module.walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
    if (!function.isExternal() && (name.empty() || function.getName() == name ||
                                   getSourceName(function.getName()) == name))
      functions.push_back(function);
    return WalkResult::skip();
  });
  if (functions.empty() && !name.empty())
    return reportAt(module)
           << "the module defines no function '" << name << "'";
  return functions;
}

/// Lists the loops in notes, one for each.
static void listLoops(InFlightDiagnostic &error, const LoopNumbers &loops) {
  for (unsigned index : llvm::seq<unsigned>(loops.getAll().size()))
    error.attachNote(loops.getLoc(index)) << loops.describe(index);
}

static LogicalResult checkSelection(FunctionOpInterface function,
                                    const LoopNumbers &loops,
                                    const GraphOptions &options) {
  if (options.loop &&
      (!*options.loop || *options.loop > loops.getAll().size())) {
    InFlightDiagnostic error = reportAt(function)
                               << "'" << function.getName() << "' has no loop "
                               << *options.loop;
    listLoops(error, loops);
    return error;
  }
  if (!options.partition)
    return success();
  mem::EntryOp entry = mem::getEntry(function);
  if (!entry)
    return reportAt(function) << "'" << function.getName()
                              << "' has no partitions; run "
                                 "--convert-llvm-to-mem first";
  if (*options.partition != mem::kIOIndex &&
      *options.partition >= entry.getPartitions().size())
    return reportAt(function)
           << "'" << function.getName() << "' has no partition "
           << *options.partition << ": it has " << entry.getPartitions().size()
           << ", counted from 0";
  return success();
}

static bool isTooLarge(size_t nodes, const GraphOptions &options) {
  return options.format != GraphFormat::Dot && nodes > options.maxNodes;
}

static InFlightDiagnostic reportSize(Operation *op, StringRef choices,
                                     const GraphOptions &options) {
  return reportAt(op) << "more than " << options.maxNodes
                      << " nodes to lay out; choose " << choices
                      << ", raise max-nodes, or use format=dot";
}

static LogicalResult write(MutableArrayRef<Graph> graphs, ModuleOp module,
                           raw_ostream &stream, GraphFormat format) {
  if (format != GraphFormat::Dot)
    return writeHtml(graphs, module.getLoc(), stream,
                     format == GraphFormat::Html);
  for (const Graph &graph : graphs)
    writeDot(graph, stream, /*withLegend=*/true);
  return success();
}

LogicalResult memopt::writeFunctionGraph(ModuleOp module, raw_ostream &stream,
                                         const GraphOptions &options) {
  FailureOr<Functions> functions = findFunctions(module, options.function);
  if (failed(functions))
    return failure();
  if (functions->empty())
    return reportAt(module) << "the module defines no function to draw";
  if (functions->size() > 1 && (options.loop || options.partition))
    return reportAt(module) << "loops and partitions are numbered per "
                               "function; choose one with function=NAME";

  std::vector<Graph> graphs;
  size_t nodes = 0;
  for (FunctionOpInterface function : *functions) {
    LoopNumbers loops(function);
    if (failed(checkSelection(function, loops, options)))
      return failure();
    graphs.push_back(buildFunctionGraph(function, loops, options));
    Graph &graph = graphs.back();
    graph.isOutline = graph.nodes.size() > options.foldAbove;
    nodes += graph.isOutline ? 0 : graph.nodes.size();
    if (!isTooLarge(nodes, options))
      continue;
    if (functions->size() > 1)
      return reportSize(module, "a function=NAME", options);
    InFlightDiagnostic error =
        reportSize(function, "a loop=N or a partition=N", options);
    listLoops(error, loops);
    return error;
  }
  return write(graphs, module, stream, options.format);
}

LogicalResult memopt::writePointsToGraph(ModuleOp module, raw_ostream &stream,
                                         const GraphOptions &options) {
  if (options.loop || options.partition)
    return reportAt(module) << "the points-to graph has no loops or partitions";
  FailureOr<Functions> functions = findFunctions(module, options.function);
  if (failed(functions))
    return failure();
  std::vector<Graph> graphs;
  size_t nodes = 0;
  auto draw = [&](const memopt::ModuleVisit &visit) {
    Functions own = llvm::filter_to_vector(*functions, [&](Operation *each) {
      return each->getParentOp() == visit.module;
    });
    if (own.empty() && !options.function.empty())
      return;
    GraphOptions ownOptions = options;
    ownOptions.wholeProgram = visit.isWholeProgram(options.wholeProgram);
    graphs.push_back(buildPointsToGraph(visit.module, own, ownOptions));
    nodes += graphs.back().nodes.size();
  };
  if (failed(memopt::forEachModule(module, "mem-view", draw)))
    return failure();
  if (isTooLarge(nodes, options))
    return reportSize(module, "a smaller function=NAME", options);
  return write(graphs, module, stream, options.format);
}
