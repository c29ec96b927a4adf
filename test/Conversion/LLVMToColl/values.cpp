// RUN: %lift | FileCheck %s

#include <memopt/collections.hpp>

using memopt::unordered_map;
using memopt::vector;

struct Record {
  int count;
  long untouched;
  double weight;
  short bins[4];
};

extern "C" {
void mayThrow();

// CHECK-LABEL: func @across_branches(
// CHECK:         %[[NEW:.+]] = coll.new : !coll.seq<i32>
// CHECK:         %[[MORE:.+]] = coll.insert %[[NEW]][end], %arg0
// CHECK:         cf.br ^[[MERGE:.+]](%[[MORE]] :
// CHECK:       {{^ *}}^[[MERGE]](%[[EITHER:[0-9]+]]: !coll.seq<i32>)
// CHECK:         coll.size %[[EITHER]]
// CHECK-NOT:     memopt_std
// CHECK:         llvm.return
long across_branches(int value) {
  vector<int> values;
  if (value)
    values.push_back(value);
  return values.size();
}

// CHECK-LABEL: func @fields(
// CHECK:         coll.new : !coll.assoc<i64, !coll.tuple<i32, f64, !coll.array<4 x i16>>>
// CHECK:         coll.insert %{{.+}}[%arg0] :
// CHECK:         coll.write %{{.+}}[%arg0, 0]
// CHECK:         coll.write %{{.+}}[%arg0, 2, %{{.+}}]
// CHECK:         coll.has %{{.+}}[%arg1]
// CHECK:         coll.read %{{.+}}[%arg1, 1]
double fields(long key, long other, int bin) {
  unordered_map<long, Record> records;
  Record &record = records[key];
  record.count = 1;
  record.bins[bin & 3] = 2;
  return records.at(other).weight;
}

// A copy gets the outermost container once, however many references lead into
// it.
// CHECK:       func.func private @append.bound.lifted(
// CHECK-SAME:    %[[TO:[^:]+]]: i64, %[[FROM:[^:]+]]: i64, %[[ROWS:[^:]+]]: !coll.seq<!coll.seq<i8>>) -> !coll.seq<!coll.seq<i8>>
// CHECK:         coll.read %[[ROWS]]
// CHECK:         %[[CHANGED:.+]] = coll.insert %[[ROWS]]
// CHECK:         return %[[CHANGED]]
[[gnu::noinline]] void append(vector<char> &to, const vector<char> &from) {
  to.push_back(from[0]);
}

// CHECK:       func.func private @fill.bound.lifted(
// CHECK:         %[[FILLED:.+]] = coll.insert
// CHECK:         llvm.invoke @mayThrow()
// CHECK:         coll.resume %{{.+}} with %[[FILLED]]
[[gnu::noinline]] void fill(vector<vector<char>> &rows) {
  rows.emplace_back();
  mayThrow();
}

// CHECK-LABEL: func @calls(
// CHECK:         call @append.bound.lifted(%arg0, %arg1,
// CHECK:         coll.invoke @fill.bound.lifted(
// CHECK-SAME:      unwinding [!coll.seq<!coll.seq<i8>>]
long calls(long i, long j) {
  vector<vector<char>> rows(9, vector<char>(1));
  append(rows[i], rows[j]);
  try {
    fill(rows);
  } catch (...) {
  }
  return rows.size();
}
}
