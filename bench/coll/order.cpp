//===- order.cpp - Time order.mlir beside its peers -----------------------===//
//
// Prints lines of `operation size container figure`, as containers.cpp does.
//
//===----------------------------------------------------------------------===//

#include "results.h"

#include <absl/container/btree_map.h>

#include <queue>
#include <random>

extern "C" {
void *numbersBuild(const Word *keys, Word count);
void *stringsBuild(const Word *keys, Word count);
void *recordsBuild(const Word *keys, Word count);
Word numbersSort(void *seq, Word probe);
Word stringsSort(void *seq, Word probe);
Word recordsSort(void *seq, Word probe);
void numbersFree(void *seq);
void stringsFree(void *seq);
void recordsFree(void *seq);
Word heapCycle(const Word *keys, Word count);
void *treeBuild(const Word *keys, Word count);
Word treeLookUp(void *tree, const Word *keys, Word count);
Word treeIterate(void *tree);
Word treeErase(void *tree, const Word *keys, Word count);
}

namespace {

struct Record {
  long group, key, payload;
};

void timeSorts(const Keys &keys, Results &results) {
  Word size = keys.size(), probe = size / 3;
  auto timeOurs = [&](const char *operation, auto build, auto sort, auto free) {
    void *seq = build(keys.data(), size);
    results.time(operation, "coll", size, [&] { return sort(seq, probe); });
    free(seq);
  };
  timeOurs("integers", numbersBuild, numbersSort, numbersFree);
  timeOurs("strings", stringsBuild, stringsSort, stringsFree);
  timeOurs("records", recordsBuild, recordsSort, recordsFree);

  std::vector<long> numbers(keys.begin(), keys.end());
  std::vector<std::string> strings;
  std::vector<Record> records;
  for (Word key : keys) {
    records.push_back({long(key & 1023), long(key), 0});
    for (strings.emplace_back(); key; key >>= 4)
      strings.back().push_back(char('a' + key % 16));
  }
  results.time("integers", "std", size, [&] {
    std::ranges::sort(numbers);
    return numbers[probe];
  });
  results.time("strings", "std", size, [&] {
    std::ranges::sort(strings, std::less<>());
    return static_cast<unsigned char>(strings[probe][6]);
  });
  results.time("records", "std", size, [&] {
    std::ranges::sort(records, [](const Record &a, const Record &b) {
      return a.group != b.group ? a.group < b.group : a.key > b.key;
    });
    return records[probe].key;
  });
}

void timeHeaps(const Keys &keys, Results &results) {
  Word size = keys.size();
  results.time("heap", "coll", size,
               [&] { return heapCycle(keys.data(), size); });
  results.time("heap", "std", size, [&] {
    std::priority_queue<long> queue;
    for (Word key : keys)
      queue.push(long(key));
    Word sum = 0;
    for (; !queue.empty(); queue.pop())
      sum = sum * 31 + queue.top();
    return sum;
  });
}

void timeTrees(const Keys &keys, const Keys &shuffled, Results &results) {
  Word size = keys.size();
  void *ours = nullptr;
  results.time("insert", "coll", size, [&] {
    ours = treeBuild(keys.data(), size);
    return 0;
  });
  results.time("hit", "coll", size,
               [&] { return treeLookUp(ours, shuffled.data(), size); });
  results.time("iterate", "coll", size, [&] { return treeIterate(ours); });
  results.time("erase", "coll", size,
               [&] { return treeErase(ours, shuffled.data(), size); });

  absl::btree_map<long, Word> tree;
  results.time("insert", "absl", size, [&] {
    for (Word key : keys)
      tree.insert_or_assign(long(key), key);
    return 0;
  });
  results.time("hit", "absl", size, [&] {
    Word sum = 0;
    for (Word key : shuffled)
      sum += tree.find(long(key))->second;
    return sum;
  });
  results.time("iterate", "absl", size, [&] {
    Word sum = 0;
    for (auto [key, value] : tree)
      sum += value;
    return sum;
  });
  results.time("erase", "absl", size, [&] {
    for (Word key : shuffled)
      tree.erase(long(key));
    return tree.size();
  });
}

} // namespace

int main(int argc, char **argv) {
  for (int argument = 1; argument < argc; ++argument) {
    Word size = strtoull(argv[argument], nullptr, 10);
    Results results(size);
    // Each round has other keys, or the processor would learn every branch.
    for (Word round = 0; round < std::clamp<Word>(2'000'000 / size, 3, 100);
         ++round) {
      Keys keys;
      // The keys have 15 hexadecimal digits, so a `std::string` needs no block.
      for (Word i = 0; i < size; ++i)
        keys.push_back(scramble(round * size + i) >> 4 | Word(1) << 59);
      Keys shuffled = keys;
      std::ranges::shuffle(shuffled, std::mt19937_64(round));
      timeSorts(keys, results);
      timeHeaps(keys, results);
      timeTrees(keys, shuffled, results);
      results.endRound();
    }
    results.print();
  }
}
