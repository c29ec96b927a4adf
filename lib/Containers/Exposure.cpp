//===- Exposure.cpp - Which tables other code can reach -------------------===//

#include "Exposure.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace memopt::containers {

Exposure::Exposure(ArrayRef<Summary> summaries) {
  for (const Summary &summary : summaries)
    for (const TypeNode &node : summary.graph)
      append_range(edges[node.name], node.successors);
}

ArrayRef<StringRef> Exposure::getSuccessors(StringRef node) const {
  auto found = edges.find(node);
  return found == edges.end() ? ArrayRef<StringRef>() : found->second;
}

void Exposure::open(const Exit &exit) {
  SmallVector<StringRef> pending(exit.nodes.begin(), exit.nodes.end());
  while (!pending.empty())
    if (StringRef node = pending.pop_back_val();
        reached.try_emplace(node, &exit).second)
      append_range(pending, getSuccessors(node));
}

std::string explain(const Exit &exit, bool isLinking) {
  if (exit.symbol.empty())
    return "a container of its type " + exit.reason +
           exit.place.inParentheses();
  return "other code can reach a container of its type through '" +
         demangle(exit.symbol) + "'" + exit.place.inParentheses() +
         (isLinking ? "; hide that symbol, or build all that uses it with "
                      "mem-c++ -flto"
                    : "; give that internal linkage, or build with -flto");
}

} // namespace memopt::containers
