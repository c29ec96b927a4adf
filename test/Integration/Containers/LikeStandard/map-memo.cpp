// A memoized recursion stores its result through a reference that it has kept.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>

static lib::unordered_map<int, long> memo;
static long sum(int n) {
  long &known = memo[n];
  if (!known)
    known = n + (n > 1 ? sum(n - 1) : 0);
  return known;
}
int main() {
  sum(100);
  std::printf("%ld\n", memo[100]);
}
