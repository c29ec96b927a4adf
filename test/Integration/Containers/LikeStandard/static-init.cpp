// A global vector is constant-initialized in C++20.
// RUN: %like-standard

#include "../Inputs/containers.hpp"
#include <cstdio>

extern lib::vector<int> registry;
static bool registered = (registry.push_back(7), true);
lib::vector<int> registry;
int main() { std::printf("%zu\n", registry.size()); }
