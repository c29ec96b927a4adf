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
#include <memopt/collections.h>

MEMOPT_VECTOR(Items, long)

[[gnu::noinline]] static size_t pick(size_t bound) {
  if (bound == 0)
    throw bound;
  return bound / 2;
}

[[gnu::noinline]] inline void append(Items &items, long item) {
  Items_push_back(&items, item);
}

[[gnu::noinline]] static void fill(Items &items, long count) {
  for (long item = 0; item < count; ++item) {
    pick(count - item);
    append(items, item);
  }
}

int main(int argc, char **) {
  Items items = {};
  try {
    fill(items, 4 + argc);
  } catch (size_t) {
    abort();
  }
  printf("%zu %ld\n", Items_size(&items),
         *Items_get(&items, pick(Items_size(&items))));
  Items_destroy(&items);
}
