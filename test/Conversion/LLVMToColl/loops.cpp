// RUN: %lift | FileCheck %s --implicit-check-not=coll.fold --implicit-check-not=coll.update
// RUN: %lift=raise-loops=false | FileCheck %s --check-prefix=OFF
// OFF-NOT: coll.fold
// OFF:     coll.cursor.next
// OFF-NOT: coll.fold

#include <memopt/collections.hpp>

using Map = memopt::unordered_map<int, int>;
using Vec = memopt::vector<int>;

extern "C" {
void mayThrow(int);

// CHECK-LABEL: func @reads(
// CHECK:         coll.fold %[[KEY:[^,]+]], %[[VALUE:[^ ]+]] in %{{.+}} iter_args(%[[SUM:[^ ]+]] =
// CHECK-NEXT:      %[[PRODUCT:.+]] = llvm.mul %[[KEY]], %[[VALUE]]
// CHECK-NEXT:      %[[NEXT:.+]] = llvm.add %[[SUM]], %[[PRODUCT]]
// CHECK-NEXT:      coll.yield %[[NEXT]] : i32{{$}}
int reads(int key) {
  Map map;
  map[key] = 1;
  int sum = 0;
  for (auto [each, value] : map)
    sum += each * value;
  return sum;
}

// CHECK-LABEL: func @writes(
// CHECK:         coll.update
// CHECK:           coll.yield {{.+}} until
int writes(int count) {
  Vec values(count);
  for (int &value : values)
    if (++value == count)
      break;
  return values[0];
}

// CHECK-LABEL: func @counts(
// CHECK:         coll.fold
long counts(int count) {
  Vec values(count);
  long sum = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    sum += values[i] * i;
  return sum;
}

// CHECK-LABEL: func @not_with_an_invoke(
// CHECK:         coll.cursor.first
// CHECK:         coll.cursor.next
void not_with_an_invoke(int key) {
  Map map;
  map[key] = 1;
  for (auto [each, value] : map)
    mayThrow(value);
}

// CHECK-LABEL: func @not_with_other_writes(
int not_with_other_writes(int count) {
  Vec values(count);
  for (int value : values)
    values[1] += value + 1;
  return values[1];
}

// CHECK-LABEL: func @not_with_a_stale_size(
int not_with_a_stale_size(int count) {
  Vec values(count);
  std::size_t size = values.size();
  values.push_back(1);
  int sum = 0;
  for (std::size_t i = 0; i < size; ++i)
    sum += values[i];
  return sum;
}

// CHECK-LABEL: func @not_with_a_later_use_of_the_position(
long not_with_a_later_use_of_the_position(int count) {
  Vec values(count);
  std::size_t i = 0;
  for (; i < values.size(); ++i)
    if (values[i])
      break;
  return i;
}

// CHECK-LABEL: func @not_with_a_pragma(
int not_with_a_pragma(int count) {
  Vec values(count);
  int sum = 0;
#pragma clang loop unroll_count(2)
  for (int value : values)
    sum += value;
  return sum;
}
}
