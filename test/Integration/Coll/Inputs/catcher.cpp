// Calls @work, which holds collections while a call throws, and catches.

#include <cstdio>

extern "C" void work();

int main() {
  try {
    work();
  } catch (...) {
    std::puts("caught");
  }
}
