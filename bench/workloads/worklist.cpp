// Spreads sets of facts, as bits, over a graph until nothing changes.
#include "containers.hpp"

struct Solver {
  Map<u64, Vec<u64>> successors;
  Map<u64, u64> facts;
  Vec<u64> pending;
  Set<u64> queued;

  void add(u64 node, u64 bits) {
    u64 &known = facts[node];
    if ((known | bits) == known)
      return;
    known |= bits;
    if (queued.insert(node).second)
      pending.push_back(node);
  }

  void solve() {
    while (!pending.empty()) {
      u64 node = pending.back();
      pending.pop_back();
      queued.erase(node);
      u64 bits = facts.at(node);
      for (u64 next : successors.at(node))
        add(next, bits);
    }
  }
};

int main(int argc, char **argv) {
  u64 nodes = problemSize(argc, argv, 100000), sum = 0;
  Random random;
  Solver solver;
  for (u64 node = 0; node < nodes; ++node) {
    Vec<u64> &targets = solver.successors[sparseId(node)];
    for (u64 count = random.below(6); count > 0; --count)
      targets.push_back(sparseId(random.below(nodes)));
  }
  for (u64 fact = 0; fact < 48; ++fact) {
    solver.add(sparseId(random.below(nodes)), u64(1) << fact);
    solver.solve();
  }
  for (const auto &[node, bits] : solver.facts)
    sum += node ^ bits;
  printResult(sum);
}
