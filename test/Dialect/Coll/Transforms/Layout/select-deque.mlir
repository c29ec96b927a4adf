// RUN: mem-opt %s --coll-select | FileCheck %s

!seq = !coll.seq<i8>

// CHECK-LABEL: @remove_first(
// CHECK: coll.size %{{.*}} : !coll.seq<i8, deque>
func.func @remove_first(%i: index) -> index {
  %first = arith.constant 0 : index
  %s = coll.new(%i) : !seq
  %t = coll.remove %s[%first] : !seq
  %n = coll.size %t : !seq
  return %n : index
}

// CHECK-LABEL: @insert_first(
// CHECK: coll.size %{{.*}} : !coll.seq<i8, deque>
func.func @insert_first(%i: index) -> index {
  %first = arith.constant 0 : index
  %s = coll.new(%i) : !seq
  %t = coll.insert %s[%first] : !seq
  %n = coll.size %t : !seq
  return %n : index
}

// CHECK-LABEL: @remove_head(
// CHECK: coll.size %{{.*}} : !coll.seq<i8, deque>
func.func @remove_head(%i: index) -> index {
  %first = arith.constant 0 : index
  %s = coll.new(%i) : !seq
  %t = coll.remove_range %s to %i : !seq
  %n = coll.size %t : !seq
  return %n : index
}

// CHECK-LABEL: @insert_head(
// CHECK: coll.size %{{.*}} : !coll.seq<i8, deque>
func.func @insert_head(%i: index) -> index {
  %first = arith.constant 0 : index
  %s = coll.new(%i) : !seq
  %t = coll.insert_range %s, %s at %first : !seq
  %n = coll.size %t : !seq
  return %n : index
}

// CHECK-LABEL: @remove_elsewhere(
// CHECK: coll.size %{{.*}} : !coll.seq<i8>
func.func @remove_elsewhere(%i: index) -> index {
  %first = arith.constant 0 : index
  %s = coll.new(%i) : !seq
  %t = coll.remove %s[%i] : !seq
  %n = coll.size %t : !seq
  return %n : index
}

// CHECK-LABEL: @truncate(
// CHECK: coll.size %{{.*}} : !coll.seq<i8>
func.func @truncate(%i: index) -> index {
  %first = arith.constant 0 : index
  %s = coll.new(%i) : !seq
  %t = coll.remove_range %s from %first : !seq
  %n = coll.size %t : !seq
  return %n : index
}

// CHECK-LABEL: @append(
// CHECK: coll.size %{{.*}} : !coll.seq<i8>
func.func @append(%i: index) -> index {
  %first = arith.constant 0 : index
  %s = coll.new(%i) : !seq
  %t = coll.insert %s[end] : !seq
  %n = coll.size %t : !seq
  return %n : index
}

// Its type crosses a public signature.
// CHECK-LABEL: @pinned(
// CHECK: coll.size %{{.*}} : !coll.seq<i8>
func.func @pinned(%i: index, %p: !seq) -> index {
  %first = arith.constant 0 : index
  %s = coll.new(%i) : !seq
  %t = coll.remove %p[%first] : !seq
  %n = coll.size %t : !seq
  return %n : index
}

// CHECK-LABEL: @from_keys(
// CHECK: coll.size %{{.*}} : !coll.seq<i8>
func.func @from_keys() -> index {
  %first = arith.constant 0 : index
  %set = coll.new : !coll.assoc<i8, none>
  %s = coll.keys %set : !coll.assoc<i8, none>
  %t = coll.remove %s[%first] : !seq
  %n = coll.size %t : !seq
  return %n : index
}
