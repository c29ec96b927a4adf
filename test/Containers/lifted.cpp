// Which local standard containers are lifted. The reasons that also hold for
// memopt:: are in Integration/Containers/not-lifted.cpp.
// RUN: %compare | FileCheck %s

// No remark is about a check that C++ does not have, or is in the library.
// RUN: mem-c++ -std=c++20 -O2 -c %s -o %t.o -Rpass=coll- -Rpass-missed=coll- 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUIET --implicit-check-not=drop-checks --implicit-check-not='bits/{{.*}}: remark'
// QUIET: coll-select

#include "Inputs/show.h"

#include <stdexcept>

using Map = std::unordered_map<int, int>;

APART static void fill(Map &map) {
  for (int i = 0; i < 100; ++i)
    map[i * 37 % 61] += i;
}

static void searched() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is lifted to !coll.assoc<i32, i32>
  Map map;
  // It is lifted only because keys may flow through it.
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'keys': container is lifted to !coll.seq<i32>
  std::vector<int> keys = {1, 2, 99};
  fill(map);
  for (int key : keys)
    SHOW(map.count(key));
}

static void notWorthIt() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} container is not lifted: lifting would not make it faster
  std::vector<int> numbers(unknown(3));
  SHOW(numbers.size());
}

static void caughtAround() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} container is not lifted: it may grow where 'std::bad_alloc' is caught
  Map map;
  try {
    fill(map);
  } catch (const std::exception &) {
  }
  SHOW(map.size());
}

static void caughtAbove() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} container is not lifted: a caller that is not known, or a handler, may catch
  Map map;
  fill(map);
  SHOW(map.size());
}

static void iteratorAcrossInsertion() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} container is not lifted: an iterator is kept while a key is added
  Map map;
  map[-1] = 5;
  auto either = unknown(1) ? map.find(-1) : map.find(-2);
  fill(map);
  SHOW(either->second);
}

static void referenceAcrossInsertion() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'map': container is lifted
  Map map;
  int &kept = map[-1];
  fill(map);
  kept = 5;
  SHOW(map.at(-1));
}

static void iteratorAcrossSwap() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} container is not lifted: an element's address is kept while the element moves
  Map a = {{1, 2}}, b = {{1, 3}};
  auto found = a.find(1);
  a.swap(b);
  SHOW(found->second);
}

static Map::iterator saved;
static void iteratorStored() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} container is not lifted: an iterator is stored
  Map map = {{1, 2}};
  saved = map.find(1);
  SHOW(saved->second);
}

struct Wide {
  long parts[4];
};

static void readAfterPop() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} container is not lifted: an element's address is kept while the element moves
  std::vector<Wide> stack = {{{1}}};
  Wide &top = stack.back();
  stack.pop_back();
  SHOW(top.parts[0]);
}

static void onlyReserved() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} container is not lifted: it is reserved and indexed, but never grows
  std::vector<Wide> room;
  room.reserve(4);
  room.data()[unknown(2)].parts[0] = 7;
  SHOW(room.data()[2].parts[0]);
}

static void nullData() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} container is not lifted: its 'data()' or an iterator is compared with another pointer
  std::vector<Wide> empty(unknown(0));
  SHOW(empty.data() == nullptr);
}

static void rangeOfBytes() {
  Map map = {{1, 2}};
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} container is not lifted: the library copies a range of bytes faster
  std::vector<char> bytes;
  const char *text = "text";
  bytes.insert(bytes.end(), text, text + unknown(3));
  SHOW(bytes[map.at(1)]);
}

static Map global;
static void meetsAnother() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} container is not lifted: it is copied, moved or swapped with a container that is not lifted
  Map map = {{1, 2}};
  SHOW(map == global);
}

static void tooManyTables() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} container is not lifted: its function has too many tables
  Map a, b, c, d, e, f, g, h, i, j, k, l, m;
  SHOW(a[1] + b[1] + c[1] + d[1] + e[1] + f[1] + g[1] + h[1] + i[1] + j[1] +
       k[1] + l[1] + m[1]);
}

int main() {
  searched();
  notWorthIt();
  caughtAround();
  try {
    caughtAbove();
  } catch (...) {
  }
  iteratorAcrossInsertion();
  referenceAcrossInsertion();
  iteratorAcrossSwap();
  iteratorStored();
  readAfterPop();
  onlyReserved();
  nullData();
  rangeOfBytes();
  meetsAnother();
  tooManyTables();
}
