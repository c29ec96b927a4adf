// An element's constructor clears, replaces or swaps the table that it is for.
// RUN: clang++ -O2 %s -o %t.clang && %t.clang > %t.expected
// RUN: mem-c++ -O2 %s -o %t -Rpass=coll-nodes 2>&1 | FileCheck %s
// RUN: %t | diff %t.expected -
// RUN: valgrind -q --error-exitcode=1 --leak-check=full %t no-swaps > /dev/null
// CHECK-DAG: pooled nodes, in the library's order
// CHECK-DAG: pooled nodes, with no order

#include <cstdio>
#include <map>
#include <string>
#include <unordered_map>

enum Action {
  None,
  Clear,
  Replace,
  SwapAway,
  Refill,
  ClearAndThrow,
  ReplaceAndThrow,
  Nest,
  Swap
};

template <int Kind>
struct Entry {
  Entry(int key, Action action);
  std::string text;
};
template <int Kind>
using Table = std::conditional_t<Kind == 2, std::map<int, Entry<Kind>>,
                                 std::unordered_map<int, Entry<Kind>>>;
template <int Kind>
static Table<Kind> table;
template <int Kind>
static Table<Kind> other;

template <int Kind>
Entry<Kind>::Entry(int key, Action action) {
  if (action == Clear || action == ClearAndThrow)
    table<Kind>.clear();
  if (action == Replace || action == Refill || action == ReplaceAndThrow)
    table<Kind> = Table<Kind>();
  if (action == SwapAway)
    Table<Kind>().swap(table<Kind>);
  if (action == Swap)
    table<Kind>.swap(other<Kind>);
  if (action == Nest)
    table<Kind>.emplace(std::piecewise_construct, std::tuple(-key),
                        std::tuple(key, Clear));
  for (int i = 1; action == Refill && i < 40; ++i)
    table<Kind>.try_emplace(-key - i, i, None);
  if (action == ClearAndThrow || action == ReplaceAndThrow)
    throw key;
  text.assign(40, 'a' + key % 26);
}

template <int Kind>
static unsigned long summarize(const Table<Kind> &each, int last) {
  unsigned long digest = each.size();
  if constexpr (Kind == 0)
    for (auto &[key, entry] : each)
      digest = digest * 31 + key + entry.text[39];
  for (int key = last - 20; key <= last; ++key)
    if (auto found = each.find(key); found != each.end())
      digest = digest * 31 + found->second.text[39];
  return digest;
}

template <int Kind>
static void run(Action most) {
  unsigned long random = 1, digest = 0;
  for (int key = 1; key < 40000; ++key) {
    random = random * 6364136223846793005 + 1442695040888963407;
    bool acts = (random >> 33) % (key / 2000 % 2 ? 3 : 150) == 0;
    try {
      // The library's emplace looks at the table only after the constructor.
      table<Kind>.emplace(
          std::piecewise_construct, std::tuple(key),
          std::tuple(key, acts ? Action((random >> 50) % (most + 1)) : None));
    } catch (int) {
    }
    if (key % 37 == 0)
      digest = digest * 31 + summarize<Kind>(table<Kind>, key) +
               summarize<Kind>(other<Kind>, key);
  }
  printf("%lu\n", digest);
}

int main(int argc, char **) {
  Action most = argc > 1 ? Nest : Swap;
  run<0>(most);
  run<1>(most);
  run<2>(most);
}
