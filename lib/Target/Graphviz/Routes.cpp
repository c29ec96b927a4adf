//===- Routes.cpp - Choose the edges that Graphviz lays out ---------------===//
//
// Graphviz's time grows with the ranks that edges cross, far faster than
// linearly. In a large graph it gets only the edges that give the picture its
// shape, which are short.
//
//===----------------------------------------------------------------------===//

#include "Graph.h"

using namespace memopt::graphs;

static bool isInOneBox(const Graph &graph, const Edge &edge) {
  unsigned box = graph.nodes[edge.from].box;
  return box != kNone && box == graph.nodes[edge.to].box;
}

/// Keeps what lies in one box, and control flow. Where there is none of that,
/// it keeps one edge into each node.
static void keepSkeleton(Graph &graph) {
  auto isControl = [](const Edge &edge) {
    return edge.kind != kNone && edge.item == kNone;
  };
  bool hasControl = llvm::any_of(graph.edges, isControl);
  std::vector<const Edge *> nearest(graph.nodes.size());
  for (const Edge &edge : graph.edges)
    if (!hasControl && edge.from < edge.to &&
        (!nearest[edge.to] || nearest[edge.to]->from < edge.from))
      nearest[edge.to] = &edge;
  for (Edge &edge : graph.edges) {
    bool givesShape = isInOneBox(graph, edge) || edge.item == kNone ||
                      nearest[edge.to] == &edge;
    if (edge.goesBack || !givesShape)
      edge.route = Edge::Direct;
  }
}

/// A value that many other blocks use would cover the picture with lines.
static void hideFarUses(Graph &graph) {
  constexpr unsigned kMaxFarUses = 3;
  auto isFar = [&](const Edge &edge) {
    return edge.item != kNone && graph.kinds.at(edge.kind).isThin &&
           !isInOneBox(graph, edge);
  };
  std::vector<unsigned> farUses(graph.items.size());
  for (const Edge &edge : graph.edges)
    if (isFar(edge))
      ++farUses[edge.item];
  for (Edge &edge : graph.edges)
    if (isFar(edge) && farUses[edge.item] > kMaxFarUses)
      edge.route = Edge::OnDemand;
}

void memopt::graphs::chooseRoutes(Graph &graph) {
  if (graph.isLarge())
    keepSkeleton(graph);
  hideFarUses(graph);
}
