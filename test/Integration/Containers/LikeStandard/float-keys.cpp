// Each NaN is a key of its own, and a key of -0 stays -0.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cmath>
#include <cstdio>

int main() {
  lib::unordered_set<double> nans{NAN, NAN}, zero{-0.0};
  std::printf("%zu %zu %g\n", nans.size(), nans.count(NAN), *zero.begin());
}
