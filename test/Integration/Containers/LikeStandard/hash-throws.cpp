// An exception from the hash function reaches the caller.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>

struct Key {
  int id;
  bool operator==(const Key &k) const { return id == k.id; }
};
struct Hash {
  std::size_t operator()(const Key &k) const {
    return k.id < 0 ? throw k.id : k.id;
  }
};
int main() {
  lib::unordered_set<Key, Hash> keys{{1}};
  try {
    keys.insert({-1});
  } catch (int) {
    std::puts("caught");
  }
  std::printf("%zu\n", keys.size());
}
