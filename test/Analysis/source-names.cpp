// DEFINE: %{names} = -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o - \
// DEFINE:   | opt -passes='cgscc(inline),sroa' \
// DEFINE:   | mem-opt --mem-optimize --remarks-filter-passed=mem-forward-loads -o /dev/null 2>&1
// RUN: clang++ -g %{names} | FileCheck %s
// RUN: clang++ -g -fstandalone-debug %{names} | FileCheck %s --check-prefixes=CHECK,FULL

#include <vector>

struct Empty {};
struct Counted {
  long count;
};
struct Graph : Empty, Counted {
  static int instances;
  int edges;
  std::vector<int> weights;
  int connect();
};

// CHECK-DAG: from the store to 'Graph::edges' at
int Graph::connect() { return edges = 1, edges; }

// CHECK-DAG: from the store to 'graph.count' at
long inherited(Graph &graph) { return graph.count = 1, graph.count; }

// The library's own members, and the parameters of its inlined functions, are
// left out.
// CHECK-DAG: from the load of 'graph->weights' at
// FULL-DAG: from the store to 'graph->weights[i]' at
int element(Graph *graph, long i) {
  return graph->weights[i] = 1, graph->weights[i];
}
