// A position may come from an invoke, and a callee that cannot unwind works in
// place although it is invoked.

// RUN: mem-c++ -std=c++20 -O2 -fcoll-require-lift %s -o %t
// RUN: %t | FileCheck %s
// RUN: mem-c++ -std=c++20 -O2 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: mem-opt %t.bc --convert-llvm-to-coll --coll-assign-ownership \
// RUN:   | FileCheck %s --check-prefix=OWNED --implicit-check-not=coll.copy

// CHECK: 5 2
// OWNED: coll.invoke @{{.*}}append

#include <cstdio>
#include <cstdlib>
#include <memopt/collections.hpp>

[[gnu::noinline]] static size_t pick(size_t bound) {
  if (bound == 0)
    throw bound;
  return bound / 2;
}

[[gnu::noinline]] inline void append(memopt::vector<long> &items, long item) {
  items.push_back(item);
}

[[gnu::noinline]] static void fill(memopt::vector<long> &items, long count) {
  for (long item = 0; item < count; ++item) {
    pick(count - item);
    append(items, item);
  }
}

int main(int argc, char **) {
  memopt::vector<long> items;
  try {
    fill(items, 4 + argc);
  } catch (size_t) {
    abort();
  }
  printf("%zu %ld\n", items.size(), items[pick(items.size())]);
}
