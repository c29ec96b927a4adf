//===- Html.cpp - Write graphs as a page ----------------------------------===//
//
// A figure holds Graphviz's SVG, the legend, and in an attribute the data that
// the scripts need. An outline has no SVG, and is built from that data alone.
// A figure has no `id`, so any number of them can share a page.
//
//===----------------------------------------------------------------------===//

#include "Graph.h"
#include "Labels.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace memopt::graphs;
namespace json = llvm::json;

#include "Page.inc"

/// Attributes can make an op's text longer than anyone reads.
constexpr size_t kDetailLimit = 400;

static std::string escapeHtml(StringRef text) {
  std::string result;
  llvm::raw_string_ostream stream(result);
  llvm::printHTMLEscaped(makePrintable(text), stream);
  return result;
}

static json::Value toJSON(const Graph &graph) {
  auto index = [](unsigned value) {
    return value == kNone ? json::Value(nullptr) : json::Value(value);
  };
  json::Array boxes, nodes, items, edges;
  for (const Box &box : graph.boxes)
    boxes.push_back(json::Object{
        {"style", std::array{"block", "region", "loop"}[box.style]},
        {"parent", index(box.parent)},
        {"name", makePrintable(box.name + box.label)},
        {"position", box.position},
        {"dominator", index(box.dominator)}});
  for (const Node &node : graph.nodes)
    nodes.push_back(json::Object{
        {"style", std::array{"plain", "strong", "bare"}[node.style]},
        {"box", index(node.box)},
        {"text", makePrintable(node.text, kDetailLimit)},
        {"note", makePrintable(node.note)},
        {"detail", makePrintable(node.detail, kDetailLimit)},
        {"line", node.line},
        {"callee", makePrintable(node.callee, kDetailLimit)}});
  for (const Item &item : graph.items)
    items.push_back(json::Object{{"name", makePrintable(item.name)},
                                 {"kind", item.kind},
                                 {"node", item.node},
                                 {"hasPort", item.hasPort},
                                 {"next", json::Array(item.next)}});
  for (const Edge &edge : graph.edges)
    edges.push_back(json::Object{
        {"from", edge.from},
        {"to", edge.to},
        {"kind", index(edge.kind)},
        {"item", index(edge.item)},
        {"toItem", index(edge.toItem)},
        {"label", makePrintable(edge.label)},
        {"goesBack", edge.goesBack},
        {"route", std::array{"graphviz", "direct", "on-demand"}[edge.route]}});
  json::Object kinds;
  for (const auto &[number, kind] : graph.kinds)
    kinds[llvm::utostr(number)] = json::Object{
        {"name", kind.name}, {"color", kind.color}, {"isThin", kind.isThin}};
  return json::Object{
      {"isHorizontal", graph.isHorizontal}, {"isOutline", graph.isOutline},
      {"kinds", std::move(kinds)},          {"boxes", std::move(boxes)},
      {"nodes", std::move(nodes)},          {"items", std::move(items)},
      {"edges", std::move(edges)}};
}

/// Graphviz writes a quote in text as `&quot;`, so these are all attributes.
static void writeWithoutIds(StringRef svg, raw_ostream &out) {
  llvm::ListSeparator renamed(" data-id=\"");
  for (StringRef part : llvm::split(svg, " id=\""))
    out << renamed << part;
}

static void writeFigure(const Graph &graph, StringRef svg, raw_ostream &out) {
  out << R"(<figure class="memopt-view" data-graph=")";
  llvm::printHTMLEscaped(llvm::formatv("{0}", toJSON(graph)).str(), out);
  out << "\">\n<div class=\"picture\">";
  writeWithoutIds(svg, out);
  out << "</div>\n<figcaption>\n<h2>" << escapeHtml(graph.title) << "</h2>\n"
      << "<ul class=\"legend\">\n";
  for (const auto &[index, kind] : graph.kinds) {
    out << "<li data-kind=\"" << index << "\" style=\"--color:" << kind.color
        << "\"><b>" << escapeHtml(kind.name) << "</b>";
    for (const std::string &object : kind.objects)
      out << "<span>" << escapeHtml(object) << "</span>";
    out << "</li>\n";
  }
  out << "</ul>\n</figcaption>\n</figure>\n";
}

LogicalResult memopt::graphs::writeHtml(MutableArrayRef<Graph> graphs,
                                        Location loc, raw_ostream &stream,
                                        bool isWholePage) {
  SmallVector<std::string> pictures;
  for (Graph &graph : graphs) {
    if (graph.isOutline) {
      llvm::erase_if(graph.edges,
                     [](const Edge &edge) { return edge.kind == kNone; });
      pictures.emplace_back();
      continue;
    }
    chooseRoutes(graph);
    std::string dot;
    llvm::raw_string_ostream dotStream(dot);
    writeDot(graph, dotStream, /*withLegend=*/false);
    FailureOr<std::string> svg = runGraphviz(dot, loc);
    if (failed(svg))
      return failure();
    pictures.push_back(std::move(*svg));
  }

  if (isWholePage)
    stream << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
           << "<title>"
           << (graphs.size() == 1 ? escapeHtml(graphs[0].title) : "mem-view")
           << "</title>\n<body style=\"margin:0;--memopt-height:100vh\">\n";
  stream << "<style>\n" << kStyle << "</style>\n";
  for (auto [graph, svg] : llvm::zip_equal(graphs, pictures))
    writeFigure(graph, svg, stream);
  // The braces keep its names from those of the page.
  stream << "<script>\n{\n" << kScript << "}\n</script>\n";
  if (isWholePage)
    stream << "</body>\n</html>\n";
  return success();
}
