//===- Graphs.h - Functions and points-to sets as pictures ------*- C++ -*-===//
//
// See docs/viewing.md. The HTML formats run Graphviz's `dot`, from the PATH.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_TARGET_GRAPHS_H
#define MEMOPT_TARGET_GRAPHS_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace memopt {

enum class GraphFormat {
  Dot,
  /// A whole page, which refers to no other file.
  Html,
  /// Elements to put into another page, beside any number of their like.
  HtmlFragment
};

struct GraphOptions {
  GraphFormat format = GraphFormat::Dot;
  /// A symbol, or a C++ name without parameters. Empty stands for every
  /// function with a body.
  std::string function;
  /// Show this loop of the function alone. They are numbered from 1.
  std::optional<unsigned> loop;
  /// Show only the ops on this partition, or on `mem::kIOIndex`.
  std::optional<unsigned> partition;
  /// For points-to: outside code names nothing but `main`.
  bool wholeProgram = false;
  /// More nodes than this are an error in HTML, as their layout takes long.
  unsigned maxNodes = 2000;
  /// In HTML, a function of more nodes than this is a folded outline. That
  /// needs no layout, so its nodes do not count towards `maxNodes`.
  unsigned foldAbove = 300;
};

/// Writes the ops of functions, and the values and tokens between them. After
/// an error, which is reported as a diagnostic, nothing has been written.
mlir::LogicalResult writeFunctionGraph(mlir::ModuleOp module,
                                       llvm::raw_ostream &stream,
                                       const GraphOptions &options = {});

/// Likewise, writes what the pointers of functions and objects may point to.
mlir::LogicalResult writePointsToGraph(mlir::ModuleOp module,
                                       llvm::raw_ostream &stream,
                                       const GraphOptions &options = {});

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Target/Graphs.h.inc"

} // namespace memopt

#endif // MEMOPT_TARGET_GRAPHS_H
