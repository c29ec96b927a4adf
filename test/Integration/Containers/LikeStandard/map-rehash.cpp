// A reference to a map's value survives the insertion of other keys.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>

lib::unordered_map<int, int> m;
int main() {
  int &first = m[0];
  for (int i = 1; i < 100; i++)
    m[i] = i;
  first = 42;
  std::printf("%d\n", m[0]);
}
