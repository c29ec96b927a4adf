// m[a] = m[b] works when inserting a makes the table grow.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>

struct Point {
  long x, y;
};
int main() {
  lib::unordered_map<int, Point> m;
  m[0] = {1, 2};
  for (int i = 1; i < 100000; i++)
    m[i] = m[i - 1];
  std::printf("%ld %ld\n", m[99999].x, m[99999].y);
}
