// RUN: mem-opt %s --coll-assign-ownership --verify-diagnostics | FileCheck %s

!string = !coll.seq<i8>
!entry = !coll.tuple<i64, !string>
!entries = !coll.seq<!entry>
!counts = !coll.assoc<!string, i64>
!tree = !coll.assoc<i64, none, ordered>

// CHECK-LABEL: @lookup(
// CHECK-NOT: coll.copy
// CHECK: return
func.func @lookup(%m: !counts, %text: !string, %n: index) -> !counts {
  %word = coll.slice %text to %n : !string
  %0 = coll.insert %m[%word] : !counts
  %other = coll.constant "other" : !string
  %1 = coll.remove %0[%other] : !counts
  return %1 : !counts
}

// The key lies in the table that the insert may move.
// CHECK-LABEL: @own_key(
// CHECK: coll.copy
func.func @own_key(%m: !counts, %cursor: i64, %n: index) -> !counts {
  %key = coll.cursor.key %m[at %cursor] : !counts
  // expected-remark @+1 {{it is used after the value that it came from has changed}}
  %prefix = coll.slice %key to %n : !string
  // expected-note @+1 {{the later use is here}}
  %0 = coll.insert %m[%prefix] : !counts
  return %0 : !counts
}

// CHECK-LABEL: @by_keys(
// CHECK: coll.sort %{{.*}} by @coll.order(%arg1 : i64) -> i64
// CHECK: coll.sort %{{.*}} by @coll.order_0(){{$}}
func.func @by_keys(%s: !entries, %salt: i64) -> !entries {
  %0 = coll.sort %s : !entries by (%e) {
    %n = coll.read %e[0] : !entry
    %key = arith.xori %n, %salt : i64
    coll.result %key : i64
  }
  %1 = coll.sort %0 : !entries by (%e) {
    %key = coll.get %e[1] : !entry
    coll.result %key : !string
  }
  return %1 : !entries
}

// CHECK-LABEL: @folded_range(
// CHECK: coll.cursor.lower_bound
// CHECK-NOT: coll.insert
// CHECK: return
func.func @folded_range(%t: !tree, %from: i64) -> i64 {
  %range = coll.slice %t from %from : !tree
  %0 = coll.fold %key in %range iter_args(%last = %from) -> (i64) : !tree {
    coll.yield %key : i64
  }
  return %0 : i64
}

// CHECK-LABEL: @kept_range(
// CHECK: coll.insert
func.func @kept_range(%t: !tree, %from: i64) -> !tree {
  %range = coll.slice %t from %from : !tree
  return %range : !tree
}

// A region that becomes a function needs the range as an assoc.
// CHECK-LABEL: @captured_range(
// CHECK: coll.insert
// CHECK: coll.sort
func.func @captured_range(%t: !tree, %from: i64, %s: !string) -> !string {
  %range = coll.slice %t from %from : !tree
  %0 = coll.sort %s : !string by (%x) {
    %last = coll.fold %key in %range iter_args(%a = %from) -> (i64) : !tree {
      coll.yield %key : i64
    }
    coll.result %last : i64
  }
  return %0 : !string
}

// Zeros that are used again, or only in part, are made.
// CHECK-LABEL: @zeros(
// CHECK: coll.insert_zeros
// CHECK-COUNT-2: coll.insert_range
func.func @zeros(%s: !string, %n: index) -> (!string, !string) {
  %a = coll.new(%n) : !string
  %0 = coll.insert_range %s, %a : !string
  %b = coll.new(%n) : !string
  %1 = coll.insert_range %0, %b to %n : !string
  %c = coll.new(%n) : !string
  %2 = coll.insert_range %1, %c : !string
  return %2, %c : !string, !string
}

// The buffer shows the old contents to the end of the region.
// CHECK-LABEL: @changed_in_view(
// CHECK: coll.expose %arg0
// CHECK: coll.copy %arg0
// CHECK: memref.load
// CHECK: coll.free %arg0
func.func @changed_in_view(%s: !string, %i: index) -> (!string, i8) {
  // expected-note @+1 {{the later use is here}}
  %0:2 = coll.view %s as %m : !string -> memref<?xi8> -> (!string, i8) {
    // expected-remark @+1 {{since it is used later}}
    %t = coll.reverse %s : !string
    %x = memref.load %m[%i] : memref<?xi8>
    coll.result %t, %x : !string, i8
  }
  return %0#0, %0#1 : !string, i8
}

// Only the part that outlives the change of its object is copied.
// CHECK-LABEL: @part_of_object(
// CHECK: coll.copy %{{.*}} : !coll.seq<i8>
// CHECK-NOT: coll.copy
// CHECK: return
func.func @part_of_object(%r: !coll.ref<!entries>, %q: !coll.ref<!entries>,
                          %new: !entries, %i: index) -> i8 {
  %all = coll.ref.read %r : !coll.ref<!entries>
  // expected-remark @+1 {{it is used after its object may have changed}}
  %name = coll.get %all[%i, 1] : !entries
  coll.ref.write %q, %new : !coll.ref<!entries>
  // expected-note @+1 {{the later use is here}}
  %x = coll.read %name[%i] : !string
  return %x : i8
}

// CHECK-LABEL: @coll.order_0(
// CHECK-NOT: coll.copy
// CHECK: coll.compare
