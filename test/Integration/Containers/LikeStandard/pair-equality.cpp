// Pair keys are compared with the program's own operator==.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>
#include <utility>

enum Town { A, B };
using Road = std::pair<Town, Town>;
bool operator==(const Road &x, const Road &y) {
  return (x.first == y.first && x.second == y.second) ||
         (x.first == y.second && x.second == y.first);
}
struct Hash {
  std::size_t operator()(const Road &r) const { return r.first + r.second; }
};
int main() {
  lib::unordered_set<Road, Hash> roads{{A, B}, {B, A}};
  std::printf("%zu\n", roads.size());
}
