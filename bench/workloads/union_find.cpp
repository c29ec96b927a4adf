// Connected components, recomputed as edges are left out. Keys and values of
// `parent` are both node ids.
#include "containers.hpp"

struct Edge {
  u64 from, to;
};

static u64 findRoot(Map<u64, u64> &parent, u64 node) {
  while (parent.at(node) != node) {
    u64 grandparent = parent.at(parent.at(node));
    parent[node] = grandparent;
    node = grandparent;
  }
  return node;
}

int main(int argc, char **argv) {
  u64 nodes = problemSize(argc, argv, 200000), merges = 0;
  Random random;
  Vec<Edge> edges;
  Set<u64> ids;
  for (u64 i = 0; i < nodes * 3; ++i) {
    Edge edge{sparseId(random.below(nodes)), sparseId(random.below(nodes))};
    edges.push_back(edge);
    ids.insert(edge.from);
    ids.insert(edge.to);
  }
  for (u64 gap = 2; gap < 22; ++gap) {
    Map<u64, u64> parent;
    for (u64 id : ids)
      parent[id] = id;
    for (u64 i = 0; i < edges.size(); ++i) {
      if (i % gap == 0)
        continue;
      u64 a = findRoot(parent, edges[i].from),
          b = findRoot(parent, edges[i].to);
      if (a != b) {
        parent[a] = b;
        ++merges;
      }
    }
  }
  printResult(merges);
}
