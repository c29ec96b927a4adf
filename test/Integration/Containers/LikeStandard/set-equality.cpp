// == on sets compares keys with their operator==, not with the set's predicate.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>

struct Hash {
  std::size_t operator()(char c) const { return c | 32; }
};
struct AnyCase {
  bool operator()(char a, char b) const { return (a | 32) == (b | 32); }
};
int main() {
  lib::unordered_set<char, Hash, AnyCase> lower{'a'}, upper{'A'};
  std::printf("%d\n", lower == upper);
}
