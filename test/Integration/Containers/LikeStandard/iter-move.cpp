// An iterator follows its element through a move of the vector.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>
#include <utility>

int main() {
  lib::vector<int> a{1};
  auto it = a.begin();
  lib::vector<int> b(std::move(a));
  a = {2};
  std::printf("%d %d\n", *it, b[0]);
}
