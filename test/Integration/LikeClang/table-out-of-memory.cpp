// A table is first traversed when no memory is left. Its order is the
// library's.
// RUN: clang++ -O2 %s -o %t.clang && %t.clang > %t.expected
// RUN: mem-c++ -O2 %s -o %t -Rpass=coll-nodes 2>&1 | FileCheck %s
// RUN: %t | diff %t.expected -
// CHECK: pooled nodes, in the library's order

#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>
#include <unordered_map>

// One that throws after another key was added leaves a hole in the pool.
struct Cell {
  long value;
  explicit Cell(long value) : value(value) {}
  Cell(int table, long key);
};
using Table = std::unordered_map<unsigned long, Cell>;
static Table tables[12];
Cell::Cell(int table, long key) {
  tables[table].try_emplace(key + 1, key);
  throw key;
}
static void *volatile kept;

int main() {
  puts("start");
  const unsigned long sizes[] = {1, 14, 1000, 600000};
  const unsigned long factors[] = {1, 1021, 0x9e3779b97f4a7c15};
  Table *table = tables;
  for (unsigned long size : sizes)
    for (unsigned long factor : factors) {
      if (factor == 1021)
        table->reserve(size / 3 + 1);
      for (unsigned long i = 0; i < size; ++i)
        try {
          if (size == 1000 && i == 999)
            table->try_emplace(~0UL - 5, int(table - tables), -3L);
          table->try_emplace(i * factor, i);
        } catch (long) {
        }
      ++table;
    }

  rlimit limit{200 << 20, 200 << 20};
  if (setrlimit(RLIMIT_AS, &limit))
    return 1;
  for (size_t bytes = 1 << 20; bytes; bytes /= 2)
    while ((kept = malloc(bytes)))
      ;
  for (Table &each : tables) {
    unsigned long digest = 0;
    for (auto &[key, cell] : each)
      digest = digest * 31 + key + cell.value;
    printf("%zu %zu %lu\n", each.size(), each.bucket_count(), digest);
  }
}
