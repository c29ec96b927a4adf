// The members that only C++ has. vector.c and table.c have the rest.
// RUN: %lift=require-lift | FileCheck %s

#include <memopt/collections.hpp>

using Map = memopt::unordered_map<long, int>;
using Vec = memopt::vector<int>;

extern "C" {

// A vector that starts with a size is made in one op.
// CHECK-LABEL: func @sized(
// CHECK:         %[[COUNT:.+]] = arith.index_castui %arg0
// CHECK:         %[[NEW:.+]] = coll.new(%[[COUNT]]) : !coll.seq<i32>
// CHECK:         coll.size %[[NEW]] :
std::size_t sized(std::size_t count) { return Vec(count).size(); }

// Several elements are inserted as a range of zeros, and then written.
// CHECK-LABEL: func @insert_several(
// CHECK-DAG:     %[[AT:.+]] = arith.index_castui %arg0
// CHECK-DAG:     %[[COUNT:.+]] = arith.index_castui %arg1
// CHECK:         %[[ZEROS:.+]] = coll.new(%[[COUNT]])
// CHECK:         coll.insert_range %{{.+}}, %[[ZEROS]] at %[[AT]] :
// CHECK:         coll.write %{{.+}}, %arg2 :
std::size_t insert_several(long at, std::size_t count, int x) {
  Vec values;
  values.insert(values.begin() + at, count, x);
  return values.size();
}

// A range is removed in one op.
// CHECK-LABEL: func @erase_range(
// CHECK-DAG:     %[[FROM:.+]] = arith.index_castui %arg0
// CHECK-DAG:     %[[TO:.+]] = arith.index_castui %arg1
// CHECK:         coll.remove_range %{{.+}} from %[[FROM]] to %[[TO]] :
std::size_t erase_range(long from, long to) {
  Vec values;
  values.erase(values.begin() + from, values.begin() + to);
  return values.size();
}

// An iterator from `find` is tested by `has`, and followed by its key.
// CHECK-LABEL: func @find(
// CHECK-NOT:     coll.cursor
// CHECK:         coll.has %{{.+}}[%arg0] :
// CHECK-NOT:     coll.cursor
// CHECK:         coll.read %{{.+}}[%arg0] :
int find(long key) {
  Map map;
  auto found = map.find(key);
  return found == map.end() ? -1 : found->second;
}

// Erasing what `find` has found removes by key.
// CHECK-LABEL: func @erase_found(
// CHECK:         coll.remove %{{.+}}[%arg0] :
std::size_t erase_found(long key) {
  Map map;
  map.erase(map.find(key));
  return map.size();
}

// An iterator that moves on from `find` needs a cursor.
// CHECK-LABEL: func @step_from_found(
// CHECK:         %[[FOUND:.+]] = coll.cursor.find %{{.+}}[%arg0] :
// CHECK:         %[[NEXT:.+]] = coll.cursor.next %{{.+}}, %[[FOUND]] :
// CHECK:         coll.read %{{.+}}[at %[[NEXT]]] :
int step_from_found(long key) {
  Map map;
  return (++map.find(key))->second;
}

// The stored key of an integer is the one that was looked up.
// CHECK-LABEL: func @integer_key_found(
// CHECK:         llvm.return %arg0
long integer_key_found(long key) {
  Map map;
  return map.find(key)->first;
}

// A part of a key is cut out of its bits.
// CHECK-LABEL: func @part_of_a_key(
// CHECK:         %[[KEY:.+]] = coll.cursor.key {{.+}} : !coll.assoc<i64, none>
// CHECK:         %[[HIGH:.+]] = llvm.lshr %[[KEY]],
// CHECK:         llvm.trunc %[[HIGH]] : i64 to i32
int part_of_a_key() {
  memopt::unordered_set<std::pair<int, int>> set;
  return set.begin()->second;
}
}
