//===- Graph.h - A picture, before it has a format --------------*- C++ -*-===//
//
// Every string here is plain text, of any bytes. Only the writers escape.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_TARGET_GRAPHVIZ_GRAPH_H
#define MEMOPT_LIB_TARGET_GRAPHVIZ_GRAPH_H

#include "memopt/Target/Graphs.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include <map>

namespace memopt::graphs {

/// In place of an index into one of a graph's lists.
constexpr unsigned kNone = ~0U;

/// What an edge carries: a line of the legend.
struct Kind {
  std::string name, color;
  /// For edges that should recede behind the others.
  bool isThin = false;
  std::vector<std::string> objects;
};

struct Box {
  enum Style { Block, Region, Loop } style;
  unsigned parent = kNone;
  std::string label;
  /// For an outline, these describe a block: its name, its number in its
  /// region, and the box of its immediate dominator, which comes earlier.
  std::string name;
  unsigned position = 0, dominator = kNone;
};

struct Node {
  enum Style { Plain, Strong, Bare } style;
  unsigned box = kNone;
  /// The first line, and a smaller second one.
  std::string text, note;
  /// Shown on request.
  std::string detail;
  /// The items that get a cell of their own, below the text.
  llvm::SmallVector<unsigned> ports;
  /// For an outline's summaries: the line in the function's own file, or 0, and
  /// the function that it calls.
  unsigned line = 0;
  std::string callee;
};

/// What a click selects: a value, a token, an object or a field.
struct Item {
  std::string name;
  unsigned kind, node;
  bool hasPort = false;
  /// The items that follow it in a chain.
  llvm::SmallVector<unsigned, 2> next;
};

struct Edge {
  unsigned from, to;
  /// An edge without a kind is invisible, and only steers the layout.
  unsigned kind = kNone;
  /// What it carries from its start, and what that becomes at its end.
  unsigned item = kNone, toItem = kNone;
  bool goesBack = false;
  std::string label;
  /// On a page, Graphviz routes it; or the page's script draws a plain curve,
  /// always or while the edge is selected.
  enum Route { Graphviz, Direct, OnDemand } route = Graphviz;
};

struct Graph {
  std::string title;
  bool isHorizontal = false;
  /// A page shows it as rows that fold, and Graphviz never sees it.
  bool isOutline = false;
  std::map<unsigned, Kind> kinds;
  /// A box comes after its parent.
  std::vector<Box> boxes;
  std::vector<Node> nodes;
  std::vector<Item> items;
  std::vector<Edge> edges;

  /// Graphviz would take more than a second or two over all its edges.
  bool isLarge() const { return nodes.size() > 150 || edges.size() > 350; }

  unsigned add(Box box) { return append(boxes, std::move(box)); }
  unsigned add(Node node) { return append(nodes, std::move(node)); }
  unsigned add(Item item) {
    if (item.hasPort)
      nodes[item.node].ports.push_back(items.size());
    return append(items, std::move(item));
  }

private:
  template <typename T>
  static unsigned append(std::vector<T> &list, T element) {
    list.push_back(std::move(element));
    return list.size() - 1;
  }
};

class LoopNumbers;

/// `options.loop` must be one of `loops`, if it is set.
Graph buildFunctionGraph(mlir::FunctionOpInterface function,
                         const LoopNumbers &loops, const GraphOptions &options);
/// Starts from the pointers of `functions`.
Graph buildPointsToGraph(mlir::ModuleOp module,
                         llvm::ArrayRef<mlir::FunctionOpInterface> functions,
                         const GraphOptions &options);

/// Nodes get the ids `n0`, `n1`, ..., edges `e0`, ..., and ports `i0`, ....
void writeDot(const Graph &graph, llvm::raw_ostream &stream, bool withLegend);
/// Takes from Graphviz the edges that would clutter a page or delay it.
void chooseRoutes(Graph &graph);
/// Turns DOT into an `<svg>` element. Errors are reported at `loc`.
mlir::FailureOr<std::string> runGraphviz(llvm::StringRef dot,
                                         mlir::Location loc);
mlir::LogicalResult writeHtml(llvm::MutableArrayRef<Graph> graphs,
                              mlir::Location loc, llvm::raw_ostream &stream,
                              bool isWholePage);

} // namespace memopt::graphs

#endif // MEMOPT_LIB_TARGET_GRAPHVIZ_GRAPH_H
