// resize has no effect when a constructor throws.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>

static int made;
struct Item {
  int id;
  Item() : id(++made) {
    if (id == 3)
      throw id;
  }
};
int main() {
  lib::vector<Item> v;
  try {
    v.resize(5);
  } catch (int) {
  }
  std::printf("%zu\n", v.size());
}
