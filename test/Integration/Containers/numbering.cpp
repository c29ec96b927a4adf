// Numbered keys survive an exception, and a numbering stays small while the
// keys that pass through it do not repeat.

// RUN: mem-c++ -std=c++20 -O2 -fcoll-require-lift -fsanitize=address -Rpass=coll-enumerate %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// RUN: %t | FileCheck %s

// REMARK-COUNT-2: numbered its keys
// CHECK:      2997 2997 0
// CHECK-NEXT: 100000 walks, under 100000 bytes
// CHECK-NEXT: caught

#include <cstdint>
#include <cstdio>
#include <memopt/collections.hpp>
#include <sanitizer/allocator_interface.h>

using Id = uint64_t;
using Links = memopt::unordered_map<Id, Id>;
using Ids = memopt::unordered_set<Id>;

static Id scatter(Id number) { return number * 0x9e3779b97f4a7c15; }

/// Throws at the end of a chain, with `seen` changed.
[[gnu::noinline]] static void follow(const Links &links, Ids &seen, Id node) {
  while (seen.insert(node).second)
    node = links.at(node);
}

[[gnu::noinline]] static void walkChains(bool escapes) {
  Links links;
  for (Id number = 1; number < 1000; ++number)
    links[scatter(number)] = 0;
  for (auto &[from, to] : links)
    for (auto &[other, unused] : links)
      if (other == from)
        to = other;

  unsigned present = 0, loops = 0, zeros = 0;
  for (Id round = 0; round < 3; ++round) {
    for (auto &[from, to] : links) {
      Ids seen;
      follow(links, seen, from);
      present += seen.contains(to);
      loops += seen.size() == 1;
      zeros += to == 0;
    }
  }
  if (escapes)
    (void)links.at(scatter(1000));
  printf("%u %u %u\n", present, loops, zeros);

  unsigned walks = 0;
  size_t before = __sanitizer_get_current_allocated_bytes();
  for (Id number = 1000; number < 101000; ++number) {
    Ids seen;
    try {
      follow(links, seen, scatter(number));
    } catch (...) {
      for (Id id : seen)
        walks += id == scatter(number);
    }
  }
  size_t growth = __sanitizer_get_current_allocated_bytes() - before;
  printf("%u walks, %s 100000 bytes\n", walks,
         growth < 100000 && links.contains(scatter(1)) ? "under" : "over");
}

int main() {
  walkChains(false);
  try {
    walkChains(true);
  } catch (...) {
    puts("caught");
  }
}
