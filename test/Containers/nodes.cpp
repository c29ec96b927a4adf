// Tables that get pooled nodes behind a flat index, and behave as before.
// RUN: %compare | FileCheck %s
// RUN: %compare -fsanitize=address -fplugin-arg-memopt-force | FileCheck %s

#include "Inputs/show.h"

#include <memory>
#include <thread>
#include <tuple>

// CHECK-DAG: :[[@LINE+1]]:{{.*}} 'names': table is a flat index over pooled nodes, with no order
static std::unordered_map<std::string, Own<0>> names;

static void stringsOfEachLength() {
  Own<0> &first = names[""];
  for (int length = 1; length < 70; ++length)
    for (int at = 0; at < length; ++at)
      names[std::string(length, 'a').replace(at, 1, "b")].number = length + at;
  first.number = 5;
  long sum = 0;
  for (int length = 1; length < 70; ++length) {
    // The bytes after the end differ from those of the key.
    std::string key(80, 'a');
    key.resize(length);
    sum += names.count(key);
    key.back() = 'b';
    sum += names.at(key).number + names.erase(key);
  }
  SHOW(sum + names.size() + names[""].number);
}

// CHECK-DAG: :[[@LINE+1]]:{{.*}} 'ordered': table is a flat index over pooled nodes, in the library's order
static std::unordered_map<int, Own<1>> ordered;

static void libraryOrder() {
  for (int round = 0; round < 4; ++round) {
    for (int i = 0; i < 300 << round; ++i)
      ordered[i * 7919 % 100003].number = i;
    SHOW(digest(ordered) + ordered.bucket_count());
    auto copy = ordered;
    copy.rehash(5000);
    copy[-1];
    SHOW(digest(copy));
    if (round == 1)
      ordered.clear();
  }
}

static void stepFromFound() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'table': table is a flat index over pooled nodes, in the library's order
  static std::unordered_map<int, Own<2>> table;
  for (int i = 0; i < 100; ++i)
    table[i * i];
  SHOW(std::next(table.find(49))->first);
}

static void readersRace() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'table': table is a flat index over pooled nodes, in the library's order
  static std::unordered_map<int, Own<3>> table;
  for (int i = 0; i < 50000; ++i)
    table[i * 31];
  unsigned long theirs = 0;
  std::thread other([&] { theirs = digest(table); });
  unsigned long ours = digest(table);
  other.join();
  SHOW(ours + theirs);
}

struct Loud {
  int number;
  explicit Loud(int number) : number(number) {
    if (number == 3)
      throw number;
  }
  Loud(const Loud &other) : number(other.number) { SHOW(number); }
  ~Loud() { SHOW(-number); }
};

struct Holder {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'table': table is a flat index over pooled nodes, in the library's order
  std::unordered_map<int, Loud> table;
};

static void effectsOfElements() {
  auto holder = std::make_unique<Holder>();
  for (int i = 0; i < 20; ++i) {
    try {
      holder->table.emplace(i % 17, i);
    } catch (int) {
      SHOW(holder->table.size());
    }
  }
  holder->table.try_emplace(1, 50);
  // The library builds a node from an rvalue before it looks for the key.
  holder->table.insert({1, Loud(60)});
  Holder copy = *holder;
  copy.table.clear();
}

static void treeThatIsNotTraversed() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'table': table is a flat index over pooled nodes, with no order
  std::map<std::tuple<char, std::string, long>, int> table;
  for (int i = 0; i < 500; ++i)
    ++table[{i % 3, std::to_string(i % 7), i % 11}];
  SHOW(table.size() + table.at({1, "1", 1}) + table.erase({2, "2", 2}));
}

int main() {
  stringsOfEachLength();
  libraryOrder();
  stepFromFound();
  readersRace();
  effectsOfElements();
  treeThatIsNotTraversed();
}
