//===- StronglyConnected.cpp - Strongly connected components --------------===//
//
// This is Tarjan's algorithm, without recursion. LLVM's `scc_iterator` keeps
// its numbers in a hash table, which took a quarter of the points-to solver's
// time.
//
//===----------------------------------------------------------------------===//

#include "memopt/Support/StronglyConnected.h"

#include "llvm/ADT/SmallVector.h"

#include <algorithm>

void memopt::detail::forEachComponent(
    unsigned size,
    llvm::function_ref<llvm::ArrayRef<unsigned>(unsigned)> successors,
    llvm::function_ref<void(llvm::ArrayRef<unsigned>)> visit) {
  // The successors of `node` are the `targets` from `firstEdge[node]` on.
  llvm::SmallVector<unsigned, 0> targets;
  std::vector<size_t> firstEdge(size_t(size) + 1);
  for (unsigned node = 0; node < size; ++node) {
    llvm::append_range(targets, successors(node));
    firstEdge[node + 1] = targets.size();
  }

  constexpr unsigned kUnseen = 0, kVisited = ~0u;
  // From 1 up, the order in which the search has reached the nodes.
  std::vector<unsigned> numbers(size, kUnseen);
  unsigned count = 0;
  struct Step {
    unsigned node;
    /// The least number of an open node that it is known to lead to.
    unsigned lowLink;
    size_t nextEdge;
  };
  llvm::SmallVector<Step> path;
  llvm::SmallVector<unsigned> open, members;
  auto enter = [&](unsigned node) {
    numbers[node] = ++count;
    path.push_back({node, count, firstEdge[node]});
    open.push_back(node);
  };

  for (unsigned root = 0; root < size; ++root) {
    if (numbers[root] == kUnseen)
      enter(root);
    while (!path.empty()) {
      if (Step &step = path.back(); step.nextEdge < firstEdge[step.node + 1]) {
        unsigned next = targets[step.nextEdge++];
        if (numbers[next] == kUnseen)
          enter(next);
        else
          step.lowLink = std::min(step.lowLink, numbers[next]);
        continue;
      }
      Step done = path.pop_back_val();
      if (done.lowLink != numbers[done.node]) {
        path.back().lowLink = std::min(path.back().lowLink, done.lowLink);
        continue;
      }
      members.clear();
      while (numbers[done.node] != kVisited) {
        members.push_back(open.pop_back_val());
        numbers[members.back()] = kVisited;
      }
      visit(members);
    }
  }
}
