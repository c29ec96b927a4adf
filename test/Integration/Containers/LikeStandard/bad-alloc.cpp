// Running out of memory throws std::bad_alloc.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>
#include <new>

int main(int argc, char **) {
  try {
    lib::vector<long> v(long(argc) << 55);
    v[argc] = 1;
    std::printf("%ld\n", v[2 * argc - 1]);
  } catch (const std::bad_alloc &) {
    std::puts("caught");
  }
}
