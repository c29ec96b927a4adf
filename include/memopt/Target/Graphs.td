//===- Graphs.td - The pass that draws graphs --------------*- tablegen -*-===//

#ifndef MEMOPT_TARGET_GRAPHS_TD
#define MEMOPT_TARGET_GRAPHS_TD

include "memopt/Analysis/Options.td"

def MemViewPass : Pass<"mem-view", "::mlir::ModuleOp"> {
  let summary = "Draw functions or the points-to graph, as DOT or as an HTML page";
  let description = [{
    Changes nothing, and draws each function in the form that it has at this
    point of the pipeline. HTML needs Graphviz. See [Viewing](../viewing.md).
  }];
  let options = [
    Option<"output", "output", "std::string", "\"-\"",
           "The file to write, or - for standard output">,
    Option<"format", "format", "std::string", "",
           "dot, html or html-fragment. By default, html if the output ends "
           "in .html, and otherwise dot">,
    Option<"function", "function", "std::string", "",
           "The function to draw. By default, all">,
    Option<"loop", "loop", "unsigned", "0",
           "Draw only this loop of the function, counted from 1">,
    Option<"partition", "partition", "std::string", "",
           "Draw only the ops on this partition: its number, or io">,
    Option<"pointsTo", "points-to", "bool", "false",
           "Draw the points-to graph">,
    WholeProgramOption,
    Option<"maxNodes", "max-nodes", "unsigned", "::memopt::GraphOptions().maxNodes",
           "The most nodes to lay out for HTML">,
    Option<"foldAbove", "fold-above", "unsigned", "::memopt::GraphOptions().foldAbove",
           "In HTML, show a function of more nodes as a folded outline">
  ];
  let dependentDialects = ["::memopt::mem::MemDialect"];
}

#endif // MEMOPT_TARGET_GRAPHS_TD
