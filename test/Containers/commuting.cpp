// A standard table is lifted only if no loop over it shows its order.
// RUN: %compare | FileCheck %s

#include "Inputs/show.h"

#include <stdexcept>

using Map = std::unordered_map<int, int>;

APART static void fill(Map &map) {
  for (int i = 0; i < 100; ++i)
    map[i * 37 % 61] += i;
}

static void sums() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is lifted
  Map map;
  fill(map);
  long sum = 0, bits = 0;
  for (auto [key, value] : map) {
    if (key % 2)
      sum += value;
    else
      sum -= key;
    bits ^= value;
  }
  SHOW(sum + bits);
}

static void updates() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is lifted
  Map map;
  fill(map);
  for (auto &[key, value] : map)
    value *= key;
  SHOW(map.at(5));
}

static void counts() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is lifted
  Map map;
  fill(map);
  Map counts;
  for (auto [key, value] : map)
    counts[value % 7] += key;
  SHOW(counts[3]);
}

static void copiesByKey() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is lifted
  Map map;
  fill(map);
  Map copy;
  for (auto [key, value] : map)
    copy[key] = value + map.at(0);
  SHOW(copy[3]);
}

static void prints() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is not lifted: its order may show
  Map map;
  fill(map);
  for (auto [key, value] : map)
    SHOW(key);
}

static void mixesOps() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is not lifted: its order may show
  Map map;
  fill(map);
  unsigned sum = 0;
  for (auto [key, value] : map)
    sum = sum * 31 + key;
  SHOW(sum);
}

static void addsFloats() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is not lifted: its order may show
  Map map;
  fill(map);
  float sum = 0;
  for (auto [key, value] : map)
    sum += 1e7F / (key + 1);
  SHOW(sum);
}

static void readsTheSum() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is not lifted: its order may show
  Map map;
  fill(map);
  long sum = 0;
  for (auto [key, value] : map)
    if (sum < 100)
      sum += value;
  SHOW(sum);
}

static void keepsTheLast() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is not lifted: its order may show
  Map map;
  fill(map);
  int last = 0;
  for (auto [key, value] : map)
    if (value % 2)
      last = key;
  SHOW(last);
}

static void endsEarly() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is not lifted: its order may show
  Map map;
  fill(map);
  long count = 0;
  for (auto [key, value] : map) {
    if (key == 5)
      break;
    ++count;
  }
  SHOW(count);
}

static void appends() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is not lifted: its order may show
  Map map;
  fill(map);
  std::vector<int> keys;
  for (auto [key, value] : map)
    keys.push_back(key);
  SHOW(keys[1]);
}

static void overwrites() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is not lifted: its order may show
  Map map;
  fill(map);
  Map last;
  for (auto [key, value] : map)
    last[key % 3] = value;
  SHOW(last[1]);
}

static void numbersKeys() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is not lifted: its order may show
  Map map;
  fill(map);
  Map numbers;
  for (auto [key, value] : map) {
    int next = numbers.size();
    numbers[key] = next;
  }
  SHOW(numbers[5]);
}

static void stores() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is not lifted: its order may show
  Map map;
  fill(map);
  static int first;
  for (auto [key, value] : map)
    first = first ? first : key;
  SHOW(first);
}

static void takesTheFirst() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is not lifted: its order may show
  Map map;
  fill(map);
  SHOW(map.begin()->first);
}

static void throwsToAHandler() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is not lifted: its order may show
  Map map;
  fill(map);
  Map few = {{60, 1}, {23, 1}};
  long sum = 0;
  try {
    for (auto [key, value] : map)
      sum += few.at(key);
  } catch (const std::out_of_range &) {
    SHOW(sum);
  }
}

int main() {
  sums();
  updates();
  counts();
  copiesByKey();
  prints();
  mixesOps();
  addsFloats();
  readsTheSum();
  keepsTheLast();
  endsEarly();
  appends();
  overwrites();
  numbersKeys();
  stores();
  takesTheFirst();
  throwsToAHandler();
}
