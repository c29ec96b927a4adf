// erase shifts elements with their own operator=.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>

struct Slot {
  int id, value;
  Slot &operator=(const Slot &other) {
    value = other.value;
    return *this;
  }
};
int main() {
  lib::vector<Slot> v{{1, 10}, {2, 20}};
  v.erase(v.begin());
  std::printf("%d %d\n", v[0].id, v[0].value);
}
