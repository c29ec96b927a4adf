// RUN: mem-opt %s --canonicalize | FileCheck %s

!string = !coll.seq<i8>
!rows = !coll.seq<!string>
!set = !coll.assoc<i8, none>
!tree = !coll.assoc<i8, none, ordered>

// Bytes are unsigned.
// CHECK-LABEL: @known(
// CHECK-DAG: %[[MINUS:.*]] = arith.constant -1 : i32
// CHECK-DAG: %[[FALSE:.*]] = arith.constant false
// CHECK-DAG: %[[TRUE:.*]] = arith.constant true
// CHECK-DAG: %[[TWO:.*]] = arith.constant 2 : index
// CHECK: %[[OPEN:.*]] = coll.equal
// CHECK: return %[[MINUS]], %[[FALSE]], %[[TRUE]], %[[TWO]], %[[OPEN]]
func.func @known(%s: !string) -> (i32, i1, i1, index, i1) {
  %a = coll.constant "az" : !string
  %b = coll.constant "a\FF" : !string
  %0 = coll.compare %a, %b : !string
  %1 = coll.equal %a, %b : !string
  %2 = coll.equal %s, %s : !string
  %3 = coll.size %a : !string
  %4 = coll.equal %a, %s : !string
  return %0, %1, %2, %3, %4 : i32, i1, i1, index, i1
}

// In an assoc, a key may be below 0.
// CHECK-LABEL: @slices(
// CHECK: %[[RANGE:.*]] = coll.slice %arg1 from
// CHECK: return %arg0, %[[RANGE]], %arg2
func.func @slices(%s: !string, %t: !tree, %n: index) -> (!string, !tree, index) {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i8
  %0 = coll.slice %s from %first : !string
  %1 = coll.slice %t from %zero : !tree
  %head = coll.slice %s to %n : !string
  %2 = coll.size %head : !string
  return %0, %1, %2 : !string, !tree, index
}

// CHECK-LABEL: @sizes(
// CHECK-NEXT: %[[SIZE:.*]] = coll.size %arg0
// CHECK-NEXT: return %[[SIZE]]
func.func @sizes(%s: !string, %x: i8) -> index {
  %0 = coll.sort %s : !string
  %1 = coll.reverse %0 : !string
  %2 = coll.heap.push %1, %x : !string
  %3, %top = coll.heap.pop %2 : !string
  %size = coll.size %3 : !string
  return %size : index
}

// CHECK-LABEL: @twice(
// CHECK-NEXT: %[[SORTED:.*]] = coll.sort %arg1
// CHECK-NEXT: return %arg0, %[[SORTED]]
func.func @twice(%s: !string, %t: !string) -> (!string, !string) {
  %0 = coll.reverse %s : !string
  %1 = coll.reverse %0 : !string
  %2 = coll.sort %t : !string
  %3 = coll.sort %2 : !string
  return %1, %3 : !string, !string
}

// Another row, another direction, or another order.
// CHECK-LABEL: @not_twice(
// CHECK-COUNT-2: coll.reverse
// CHECK-COUNT-3: coll.sort
func.func @not_twice(%r: !rows, %s: !string, %i: index, %j: index) -> (!rows, !string) {
  %0 = coll.reverse %r[%i] : !rows
  %1 = coll.reverse %0[%j] : !rows
  %2 = coll.sort %s : !string
  %3 = coll.sort descending %2 : !string
  %4 = coll.sort descending %3 : !string by (%x) {
    %low = arith.trunci %x : i8 to i2
    coll.result %low : i2
  }
  return %1, %4 : !rows, !string
}

// The old value is still needed, so to drop both would cost a copy.
// CHECK-LABEL: @reversed_is_used(
// CHECK-COUNT-2: coll.reverse
func.func @reversed_is_used(%s: !string, %i: index) -> (!string, i8) {
  %0 = coll.reverse %s : !string
  %x = coll.read %0[%i] : !string
  %1 = coll.reverse %0 : !string
  return %1, %x : !string, i8
}

// CHECK-LABEL: @filters(
// CHECK-NEXT: %[[A:.*]] = coll.clear %arg0
// CHECK-NEXT: %[[B:.*]] = coll.clear %arg0
// CHECK-NEXT: %[[C:.*]] = coll.intersect %arg0, %arg1
// CHECK-NEXT: return %arg0, %[[A]], %[[B]], %arg0, %[[C]]
func.func @filters(%s: !set, %t: !set) -> (!set, !set, !set, !set, !set) {
  %empty = coll.new : !set
  %0 = coll.intersect %s, %s : !set
  %1 = coll.subtract %s, %s : !set
  %2 = coll.intersect %s, %empty : !set
  %3 = coll.subtract %s, %empty : !set
  %4 = coll.intersect %s, %t : !set
  return %0, %1, %2, %3, %4 : !set, !set, !set, !set, !set
}

// A search that starts at a position may fault.
// CHECK-LABEL: @empty(
// CHECK-NOT: coll.{{sort|reverse}}
// CHECK: coll.find %{{.*}} from
// CHECK-NOT: coll.find
func.func @empty(%x: i8, %i: index) -> (!string, index, index) {
  %empty = coll.new : !string
  %0 = coll.sort %empty : !string
  %1 = coll.reverse %0 : !string
  %2 = coll.find %1, %x from %i : !string
  %3 = coll.find %1, %x : !string
  return %1, %2, %3 : !string, index, index
}

func.func private @combine(i8, i8, i8, i8) -> (i8, i8)

// CHECK-LABEL: @combined(
// CHECK: -> (i8, i8) combine @combine
func.func @combined(%s: !string, %z: i8) -> i8 {
  %0:2 = coll.fold %i, %x in %s iter_args(%a = %z, %idle = %z) -> (i8, i8) combine @combine : !string {
    coll.yield %x, %idle : i8, i8
  }
  return %0#0 : i8
}
