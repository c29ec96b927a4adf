// A tree that is traversed gets an index, which follows each change.
// RUN: %compare | FileCheck %s
// RUN: %compare -fsanitize=address -fplugin-arg-memopt-force | FileCheck %s

#include "Inputs/show.h"

#include <thread>

using Tree = std::map<int, int>;

/// Searches often enough for an index to be built, and shows what it finds.
APART static void search(const Tree &tree) {
  unsigned long sum = digest(tree);
  for (int key = 0; key < 1000; ++key)
    if (auto found = tree.find(key); found != tree.end())
      sum = sum * 3 + found->second + (std::next(found) == tree.end());
  SHOW(sum);
}

static void changes() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'tree': table is the library's tree, with a hash index
  Tree tree, other = {{5, 5}, {999, 1}};
  for (int i = 0; i < 100; ++i)
    tree[i * 3] = i;
  auto after = [&](auto change) {
    search(tree);
    change();
    search(tree);
    search(other);
  };
  after([&] {
    for (int i = 0; i < 200; ++i)
      tree[i * 5] += tree.count(i);
  });
  after(
      [&] { tree.emplace(1, 1), tree.emplace(1, 2), tree.try_emplace(2, 3); });
  after([&] { tree.insert({4, 4}), tree.insert(std::pair(7, 7)); });
  after(
      [&] { tree.insert_or_assign(8, 8), tree.insert(tree.end(), {998, 1}); });
  after([&] { tree.erase(3), tree.erase(tree.begin()), tree.erase(-1); });
  after([&] { tree.erase(tree.find(30), tree.lower_bound(90)); });
  after([&] {
    auto node = tree.extract(300);
    node.key() = 301;
    tree.insert(std::move(node));
  });
  after([&] { tree.swap(other); });
  after([&] { tree = other; });
  after([&] { other = Tree(std::move(tree)); });
  after([&] { other.clear(); });
}

static void readersRace() {
  Tree tree;
  for (int i = 0; i < 300; ++i)
    tree[i] = i;
  auto add = [&](long &sum) {
    for (int i = 0; i < 100000; ++i)
      sum += tree.at(i % 300);
  };
  long ours = 0, theirs = 0;
  std::thread other(add, std::ref(theirs));
  add(ours);
  other.join();
  SHOW(ours + theirs);
}

/// Its constructor adds other elements to the tree that it goes into.
struct Chain;
// CHECK-DAG: :[[@LINE+1]]:{{.*}} 'chains': table is the library's tree, with a hash index
static std::map<int, Chain> chains;
struct Chain {
  int length;
  explicit Chain(int key);
};
Chain::Chain(int key)
    : length(key % 10
                 ? chains.try_emplace(key - 1, key - 1).first->second.length + 1
                 : 0) {}

static void constructorsThatInsert() {
  for (int round = 0; round < 5; ++round)
    for (int key = 9; key < 400 * round; key += 10)
      chains.try_emplace(key, key);
  SHOW(digest(chains) + chains.at(1234).length);
}

int main() {
  changes();
  readersRace();
  constructorsThatInsert();
}
