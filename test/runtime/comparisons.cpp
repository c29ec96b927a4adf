// Counts key comparisons, which grow with the groups or nodes that a lookup
// visits. Keys with a pattern need no more than random ones.

// RUN: clang++ -std=c++20 -O2 -I%root/runtime -I%root/include %s -o %t
// RUN: %t | FileCheck %s --implicit-check-not=FAILED

#include "Collections/BTree.h"
#include "Collections/HashTable.h"

#include <cstdio>
#include <cstdlib>
#include <functional>

using namespace memopt::runtime;

extern "C" {
void collFault(Fault, Site) { abort(); }
void *collAllocate(Word bytes, Site) { return malloc(bytes); }
void *collReallocate(void *block, Word bytes, Site) {
  return realloc(block, bytes);
}
void collRelease(void *block) { free(block); }
void collSummaryAdd(Word *bits, Word count, Word index) {
  Summary{bits, count}.add(index);
}
void collSummaryRemove(Word *bits, Word count, Word index) {
  Summary{bits, count}.remove(index);
}
Word collSummaryNext(Word *bits, Word count, Word index) {
  return Summary{bits, count}.next(index);
}
}

static Word comparisons;

struct CountingLayout {
  static Word keySize() { return sizeof(Word); }
  static Word slotSize() { return sizeof(Word); }
  static Word valueSize() { return 0; }
  static Word valueOffset() { return sizeof(Word); }
  static Word keyOwns() { return 0; }
  static Word keyWord(const void *key) {
    return *static_cast<const Word *>(key);
  }
  static bool keyLess(const void *a, const void *b) {
    ++comparisons;
    return keyWord(a) < keyWord(b);
  }
  static bool keyEqual(const void *a, const void *b) {
    ++comparisons;
    return keyWord(a) == keyWord(b);
  }
};

using Table = HashTable<CountingLayout>;

template <typename Set>
static void insert(Set &set, Word key) {
  if (set.find(&key) == kNone)
    set.add(&key, "");
}

static Word scramble(Word number) {
  for (int round = 0; round < 3; ++round)
    number = (number ^ number >> 29) * 0xbf58476d1ce4e5b9;
  return number ^ number >> 32;
}

/// Returns the comparisons with a wrong key, per key, to fill a table to its
/// highest load and then look for as many absent keys.
static double countMismatches(const std::function<Word(Word)> &makeKey) {
  constexpr Word kCount = 26'800;
  Table table{};
  comparisons = 0;
  for (Word number = 0; number < kCount; ++number)
    insert(table, makeKey(number));
  for (Word number = kCount; number < 2 * kCount; ++number)
    if (Word key = makeKey(number); table.find(&key) != kNone)
      abort();
  table.release();
  return double(comparisons) / kCount;
}

static void expect(const char *what, double found, double limit) {
  printf("%s: %s, with %.3f for a limit of %.3f\n", what,
         found <= limit ? "ok" : "FAILED", found, limit);
}

int main() {
  double random = 0, worst = 0;
  for (Word salt = 0; salt < 8; ++salt)
    random +=
        countMismatches([=](Word n) { return scramble(n + (salt << 32)); }) / 8;
  // CHECK: random: ok
  expect("random", random, 0.15);

  // From sequential keys to keys that differ only in their top 16 bits. The
  // worst of many sets lies above the mean even if all of them are random.
  for (int shift = 0; shift <= 48; ++shift)
    worst =
        std::max(worst, countMismatches([=](Word n) { return n << shift; }));
  // CHECK: shifted: ok
  expect("shifted", worst, 1.25 * random);

  worst = 0;
  for (Word stride :
       {3UL, 10UL, 24UL, 1000UL, 4095UL, 4097UL, 1000000UL, 832040UL,
        1000000007UL, 0x100000001UL, 0x101010101UL, -1UL})
    worst =
        std::max(worst, countMismatches([=](Word n) { return n * stride; }));
  // CHECK: strided: ok
  expect("strided", worst, 1.25 * random);

  // Filling one table in the order of another crowds it, until its seed
  // changes.
  constexpr Word kMany = 1'000'000;
  Table first{}, second{};
  for (Word key = 0; key < kMany; ++key)
    insert(first, key);
  comparisons = 0;
  for (Cursor at = first.next(kNone); at != kNone; at = first.next(at)) {
    Word key = 0;
    first.key(at, &key);
    insert(second, key);
  }
  // CHECK: in table order: ok
  expect("in table order", double(comparisons) / kMany, 2 * random);

  // Erasing leaves overflow bits behind, which must not pile up.
  comparisons = 0;
  for (Word key = 0; key < 4 * kMany; ++key) {
    first.erase(first.find(&key));
    insert(first, key + kMany);
  }
  // CHECK: churn: ok
  expect("churn", double(comparisons) / (4 * kMany) - 1, 2 * random);

  // A search takes log2 n comparisons for the most keys that the tree has held,
  // and two more for each of its four levels.
  BTree<CountingLayout> tree{};
  for (Word key = 0; key < 65'536; ++key)
    insert(tree, key);
  for (Word key = 0; key < 65'536; ++key)
    if (key % 64 != 0 && key < 60'000)
      tree.erase(tree.find(&key));
  Word deepest = 0;
  for (Word key = 0; key < 65'536; ++key) {
    comparisons = 0;
    tree.find(&key);
    deepest = std::max(deepest, comparisons);
  }
  // CHECK: tree height: ok
  expect("tree height", double(deepest), 16 + 2 * 4);
}
