//===- Dot.cpp - Write a graph in Graphviz's language ---------------------===//
//
// Text from the input appears only inside HTML-like labels, through `escape`.
//
//===----------------------------------------------------------------------===//

#include "Graph.h"
#include "Labels.h"

using namespace mlir;
using namespace memopt::graphs;

/// Beyond this many characters, a label would make the picture too wide.
constexpr size_t kLabelLimit = 64, kEdgeLabelLimit = 24, kLegendLimit = 200;

static std::string escape(StringRef text, size_t limit = kLabelLimit) {
  std::string result;
  for (char c : makePrintable(text, limit)) {
    // Graphviz expands `\N` and its like after it has read the entities.
    if (c == '\\')
      result += "\\\\";
    else if (StringRef("&<>\"'[]").contains(c))
      result += "&#" + llvm::utostr(c) + ";";
    else
      result += c;
  }
  return result;
}

namespace {

class DotWriter {
public:
  DotWriter(const Graph &graph, raw_ostream &out) : graph(graph), out(out) {}

  void writeDefaults();
  void writeBoxes();
  void writeEdge(unsigned index);
  void writeLegend();

private:
  void openBox(unsigned index);
  void writeNode(unsigned index);
  void writePort(unsigned index);
  std::string getEnd(unsigned node, unsigned item, StringRef side) const;

  const Graph &graph;
  raw_ostream &out;
};

} // namespace

void DotWriter::writeDefaults() {
  // The default ranking fails on some graphs with clusters. The limits bound
  // the passes that grow fastest.
  out << "graph [newrank=true ranksep=0.3 nodesep=0.16 "
         "fontname=monospace fontsize=10 labeljust=l"
      << (graph.isLarge() ? " nslimit=2 mclimit=0.3" : "")
      << (graph.isHorizontal ? " rankdir=LR ranksep=0.7" : "") << "]\n"
      << "node [shape=plain fontname=monospace fontsize=10]\n"
      << "edge [arrowsize=0.55 fontname=monospace fontsize=7]\n";
}

void DotWriter::openBox(unsigned index) {
  const Box &box = graph.boxes[index];
  out << "subgraph cluster" << index << " {\ngraph [margin=7 ";
  if (box.style == Box::Block)
    out << R"(style="rounded,filled" color="#cfd4da" fillcolor="#f6f7f9")";
  else if (box.style == Box::Region)
    out << R"(style=filled color="#8fa8c8" fillcolor="#eaf1fa")";
  else
    out << R"(style=filled color="#c9a648" fillcolor="#fdf6e0")";
  if (box.label.empty())
    out << " label=\"\"]\n";
  else
    out << " label=<" << escape(box.label) << ">]\n";
}

void DotWriter::writePort(unsigned index) {
  const Item &item = graph.items[index];
  const Kind &kind = graph.kinds.at(item.kind);
  // Only a cell with a link gets an element, and so an id, in SVG.
  out << "<td port=\"i" << index << "\" id=\"i" << index
      << R"(" href="" tooltip="port" border="1" color="white" bgcolor=")"
      << (kind.isThin ? "#e1e4e8" : kind.color)
      << R"("><font point-size="10" color=")"
      << (kind.isThin ? "black" : "white") << "\">" << escape(item.name)
      << "</font></td>";
}

void DotWriter::writeNode(unsigned index) {
  const Node &node = graph.nodes[index];
  out << 'n' << index << " [id=n" << index
      << R"( label=<<table cellborder="0" cellspacing="0" cellpadding="2" )";
  if (node.style == Node::Bare)
    out << R"(border="0">)";
  else
    out << R"(border="1" bgcolor="white" color=")"
        << (node.style == Node::Strong ? "#30343a" : "#c4c9d0") << "\">";

  auto writePorts = [&] {
    llvm::interleave(
        node.ports, [&](unsigned item) { writePort(item); },
        [&] { out << (graph.isHorizontal ? "</tr><tr>" : ""); });
  };
  size_t columns =
      graph.isHorizontal ? 1 : std::max<size_t>(node.ports.size(), 1);
  if (node.style == Node::Bare) {
    out << R"(<tr><td port="text">)" << escape(node.text) << "</td>";
    writePorts();
    out << "</tr>";
  } else {
    if (!node.text.empty())
      out << "<tr><td colspan=\"" << columns << "\"><font color=\""
          << (node.style == Node::Strong ? "black" : "#4a5058") << "\">"
          << escape(node.text) << "</font></td></tr>";
    if (!node.note.empty())
      out << "<tr><td colspan=\"" << columns
          << R"("><font point-size="7" color="#6b727c">)" << escape(node.note)
          << "</font></td></tr>";
    if (!node.ports.empty()) {
      out << "<tr>";
      writePorts();
      out << "</tr>";
    }
  }
  out << "</table>>]\n";
}

/// Leaves out the boxes that hold no node.
void DotWriter::writeBoxes() {
  // The last entry is for the graph itself.
  size_t top = graph.boxes.size();
  std::vector<SmallVector<unsigned>> nodesIn(top + 1), boxesIn(top + 1);
  for (auto [index, node] : llvm::enumerate(graph.nodes))
    nodesIn[node.box == kNone ? top : node.box].push_back(index);
  for (unsigned index : llvm::reverse(llvm::seq<unsigned>(top)))
    if (!nodesIn[index].empty() || !boxesIn[index].empty()) {
      unsigned parent = graph.boxes[index].parent;
      boxesIn[parent == kNone ? top : parent].push_back(index);
    }

  SmallVector<unsigned> stack = {unsigned(top)};
  while (!stack.empty()) {
    unsigned box = stack.pop_back_val();
    if (box == kNone) {
      out << "}\n";
      continue;
    }
    if (box != top) {
      openBox(box);
      stack.push_back(kNone);
    }
    for (unsigned node : nodesIn[box])
      writeNode(node);
    llvm::append_range(stack, boxesIn[box]);
  }
}

std::string DotWriter::getEnd(unsigned node, unsigned item,
                              StringRef side) const {
  std::string end = "n" + llvm::utostr(node);
  if (item != kNone && graph.items[item].hasPort)
    end += ":i" + llvm::utostr(item) + side.str();
  else if (graph.nodes[node].style == Node::Bare)
    end += ":text";
  return end;
}

void DotWriter::writeEdge(unsigned index) {
  const Edge &edge = graph.edges[index];
  // An edge that goes back is written forwards, which keeps the nodes in order.
  if (edge.goesBack)
    out << getEnd(edge.to, edge.toItem, ":s") << " -> "
        << getEnd(edge.from, edge.item, "") << " [dir=back style=dashed ";
  else
    out << getEnd(edge.from, edge.item, graph.isHorizontal ? ":e" : ":s")
        << " -> "
        << getEnd(edge.to, edge.toItem, graph.isHorizontal ? ":w" : ":n")
        << " [";
  if (edge.kind == kNone) {
    out << "style=invis]\n";
    return;
  }
  const Kind &kind = graph.kinds.at(edge.kind);
  out << "id=e" << index << " color=\"" << kind.color << '"';
  if (!kind.isThin)
    out << " penwidth=1.8";
  // Leaves room for the edges that fan out of a block's arguments.
  if (graph.nodes[edge.from].style == Node::Bare &&
      graph.nodes[edge.from].ports.size() > 2 && !graph.isLarge())
    out << " minlen=2";
  if (edge.item == kNone)
    out << " arrowhead=empty arrowtail=empty arrowsize=0.8"
        << (edge.goesBack ? "" : " weight=4");
  // The rank that a label takes would double the time of a large graph.
  if (!edge.label.empty())
    out << (graph.isLarge() ? " headlabel=<" : " label=<")
        << escape(" " + edge.label, kEdgeLabelLimit) << '>';
  out << "]\n";
}

void DotWriter::writeLegend() {
  out << R"(graph [labelloc=t label=<<table border="0" cellspacing="2">)"
      << R"(<tr><td colspan="3" align="left"><font point-size="14">)"
      << escape(graph.title + " ", kLegendLimit) << "</font></td></tr>";
  for (const Kind &kind : llvm::make_second_range(graph.kinds)) {
    out << R"(<tr><td width="20" bgcolor=")" << kind.color
        << R"("></td><td align="left">)" << escape(kind.name)
        << R"(</td><td align="left" balign="left">)";
    llvm::ListSeparator newline("<br/>");
    for (const std::string &object : kind.objects)
      out << newline << escape(object, kLegendLimit);
    out << "</td></tr>";
  }
  out << "</table>>]\n";
}

void memopt::graphs::writeDot(const Graph &graph, raw_ostream &stream,
                              bool withLegend) {
  DotWriter writer(graph, stream);
  stream << "digraph {\n";
  writer.writeDefaults();
  writer.writeBoxes();
  for (unsigned edge : llvm::seq<unsigned>(graph.edges.size()))
    if (graph.edges[edge].route == Edge::Graphviz)
      writer.writeEdge(edge);
  // Last, or each box would inherit it.
  if (withLegend)
    writer.writeLegend();
  stream << "}\n";
}
