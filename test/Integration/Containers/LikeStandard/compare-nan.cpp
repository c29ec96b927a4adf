// Vectors that hold a NaN are unordered in C++20.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cmath>
#include <cstdio>

int main() {
  lib::vector<double> a{NAN, 1}, b{0, 2};
  std::printf("%d %d\n", a < b, a <= b);
}
