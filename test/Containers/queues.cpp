// A deque or a list that only changes at its ends is lifted to a ring buffer.
// RUN: %compare | FileCheck %s

#include "Inputs/show.h"

#include <list>
#include <queue>
#include <stack>

static void search() {
  std::unordered_set<long> seen = {1};
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'frontier': container is lifted to !coll.seq<!coll.tuple<{{.*}}>, deque>
  std::queue<std::pair<long, int>> frontier;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'trail': container is lifted
  std::stack<long> trail;
  frontier.emplace(1, 0);
  while (!frontier.empty()) {
    auto [node, depth] = frontier.front();
    frontier.pop();
    trail.push(node + depth);
    for (long next : {node * 2 % 1009, node * 3 % 1009})
      if (seen.insert(next).second)
        frontier.emplace(next, depth + 1);
  }
  for (; trail.size() > 500; trail.pop())
    SHOW(trail.top());
}

static void bothEnds() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'list': container is lifted
  std::list<int> list = {1, 2};
  for (int i = 0; i < 1000; ++i) {
    i % 3 ? list.push_front(list.back() + i) : list.push_back(list.front());
    if (i % 5 == 0)
      i % 2 ? list.pop_front() : list.pop_back();
  }
  std::list<int> copy = list;
  copy.emplace_front(7) += 1;
  list.swap(copy);
  SHOW(list.front() + list.back() + copy.front() + copy.size());
}

static void keptReference() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} an element's address is kept while the element moves
  std::list<int> list = {1, 2, 3};
  int &last = list.back();
  list.pop_front();
  list.push_front(4);
  list.push_front(5);
  SHOW(last);
}

static void traversed() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: its member '{{begin|end}}' is used
  std::list<int> list = {1, 2, 3};
  for (int each : list)
    SHOW(each);
}

int main() {
  search();
  bothEnds();
  keptReference();
  traversed();
}
