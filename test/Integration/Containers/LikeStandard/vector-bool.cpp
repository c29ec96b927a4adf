// An element of vector<bool> is a proxy for a bit.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>

int main() {
  lib::vector<bool> seen(2);
  auto bit = seen[1];
  bit = true;
  std::printf("%d\n", int(seen[1]));
}
