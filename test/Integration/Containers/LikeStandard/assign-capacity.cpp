// Copy assignment keeps a vector's reserved capacity.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>

int main() {
  lib::vector<int> v, small{1, 2};
  v.reserve(100);
  v = small;
  std::printf("%d\n", v.capacity() >= 100);
}
