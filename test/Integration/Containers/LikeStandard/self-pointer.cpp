// emplace_back builds in place an element that points into itself.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>

struct Buffer {
  char text[8] = {};
  char *cursor = text;
};
int main() {
  lib::vector<Buffer> v;
  v.emplace_back();
  std::printf("%d\n", v[0].cursor == v[0].text);
}
