// An iterator follows its element through a swap of the vector.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>

int main() {
  lib::vector<int> a{1}, b{2};
  auto it = a.begin();
  a.swap(b);
  std::printf("%d\n", *it);
}
