// RUN: mem-opt %s --canonicalize | FileCheck %s

!seq = !coll.seq<i32>
!map = !coll.assoc<i64, i32>
!rows = !coll.assoc<i64, !seq>

//===----------------------------------------------------------------------===//
// read
//===----------------------------------------------------------------------===//

// CHECK-LABEL: func @read_after_write(
// CHECK-NEXT:    return %arg3
func.func @read_after_write(%m: !rows, %k: i64, %i: index, %x: i32) -> i32 {
  %1 = coll.write %m[%k, %i], %x : !rows
  %y = coll.read %1[%k, %i] : !rows
  return %y : i32
}

// CHECK-LABEL: func @read_past_other_key(
// CHECK-NEXT:    return %arg1
func.func @read_past_other_key(%m: !map, %x: i32, %y: i32) -> i32 {
  %a = arith.constant 1 : i64
  %b = arith.constant 2 : i64
  %1 = coll.insert %m[%a], %x : !map
  %2 = coll.insert %1[%b], %y : !map
  %z = coll.read %2[%a] : !map
  return %z : i32
}

// CHECK-LABEL: func @read_appended(
// CHECK-NEXT:    return %arg1
func.func @read_appended(%s: !seq, %x: i32) -> i32 {
  %n = coll.size %s : !seq
  %1 = coll.insert %s[end], %x : !seq
  %y = coll.read %1[%n] : !seq
  return %y : i32
}

// CHECK-LABEL: func @read_new_element(
// CHECK-NEXT:    %[[ZERO:.*]] = arith.constant 0 : i32
// CHECK-NEXT:    return %[[ZERO]]
func.func @read_new_element(%s: !seq, %i: index) -> i32 {
  %1 = coll.insert %s[%i] : !seq
  %y = coll.read %1[%i] : !seq
  return %y : i32
}

// CHECK-LABEL: func @not_if_key_may_be_present(
// CHECK:         coll.read
func.func @not_if_key_may_be_present(%m: !map, %k: i64) -> i32 {
  %1 = coll.insert %m[%k] : !map
  %y = coll.read %1[%k] : !map
  return %y : i32
}

// CHECK-LABEL: func @not_past_unknown_position(
// CHECK:         coll.read
func.func @not_past_unknown_position(%s: !seq, %i: index, %j: index, %x: i32, %y: i32) -> i32 {
  %1 = coll.write %s[%i], %x : !seq
  %2 = coll.write %1[%j], %y : !seq
  %z = coll.read %2[%i] : !seq
  return %z : i32
}

// CHECK-LABEL: func @not_past_shift(
// CHECK:         coll.read
func.func @not_past_shift(%s: !seq, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %1 = coll.write %s[%c5], %x : !seq
  %2 = coll.remove %1[%c0] : !seq
  %z = coll.read %2[%c5] : !seq
  return %z : i32
}

// CHECK-LABEL: func @not_past_other_zero(
// CHECK:         coll.read
func.func @not_past_other_zero(%m: !coll.assoc<f32, i32>, %x: i32, %y: i32) -> i32 {
  %plus = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %1 = coll.insert %m[%plus], %x : !coll.assoc<f32, i32>
  %2 = coll.insert %1[%minus], %y : !coll.assoc<f32, i32>
  %z = coll.read %2[%plus] : !coll.assoc<f32, i32>
  return %z : i32
}

// The write could no longer take over %row.
// CHECK-LABEL: func @not_a_collection(
// CHECK:         coll.get
func.func @not_a_collection(%m: !rows, %k: i64, %row: !seq) -> !seq {
  %1 = coll.write %m[%k], %row : !rows
  %r = coll.get %1[%k] : !rows
  return %r : !seq
}

// CHECK-LABEL: func @not_if_it_may_fault(
// CHECK:         coll.read
func.func @not_if_it_may_fault(%n: index, %i: index) -> i32 {
  %s = coll.new(%n) : !seq
  %x = coll.read %s[%i] : !seq
  return %x : i32
}

//===----------------------------------------------------------------------===//
// has
//===----------------------------------------------------------------------===//

// CHECK-LABEL: func @has(
// CHECK:         return %true, %false, %false, %false
func.func @has(%m: !map, %k: i64, %j: i64, %x: i32) -> (i1, i1, i1, i1) {
  %1 = coll.insert %m[%k] : !map
  %2 = coll.write %1[%j], %x : !map
  %inserted = coll.has %2[%k] : !map
  %3 = coll.remove %m[%k] : !map
  %removed = coll.has %3[%k] : !map
  %4 = coll.new : !map
  %fresh = coll.has %4[%k] : !map
  %5 = coll.clear %m : !map
  %cleared = coll.has %5[%k] : !map
  return %inserted, %removed, %fresh, %cleared : i1, i1, i1, i1
}

// CHECK-LABEL: func @not_has(
// CHECK-COUNT-3: coll.has
func.func @not_has(%m: !map, %s: !seq, %k: i64, %j: i64, %i: index) -> (i1, i1, i1) {
  %1 = coll.insert %m[%k] : !map
  %2 = coll.remove %1[%j] : !map
  %mayBeRemoved = coll.has %2[%k] : !map
  %3 = coll.insert %2[%k] : !map
  %mayBeInserted = coll.has %3[%j] : !map
  %4 = coll.remove %s[%i] : !seq
  %mayBeRefilled = coll.has %4[%i] : !seq
  return %mayBeRemoved, %mayBeInserted, %mayBeRefilled : i1, i1, i1
}

//===----------------------------------------------------------------------===//
// size
//===----------------------------------------------------------------------===//

// The old value is asked before the update, which can then work in place.
// CHECK-LABEL: func @size_after_write(
// CHECK-NEXT:    %[[SIZE:.*]] = coll.size %arg0[%arg1]
// CHECK-NEXT:    %[[NEW:.*]] = coll.write
// CHECK-NEXT:    return %[[NEW]], %[[SIZE]]
func.func @size_after_write(%m: !rows, %k: i64, %i: index, %x: i32) -> (!rows, index) {
  %1 = coll.write %m[%k, %i], %x : !rows
  %n = coll.size %1[%k] : !rows
  return %1, %n : !rows, index
}

// CHECK-LABEL: func @size_after_inserts_and_remove(
// CHECK-NEXT:    %[[SIX:.*]] = arith.constant 6
// CHECK-NEXT:    return %[[SIX]]
func.func @size_after_inserts_and_remove(%i: index) -> index {
  %c5 = arith.constant 5 : index
  %0 = coll.new(%c5) : !seq
  %1 = coll.insert %0[end] : !seq
  %2 = coll.insert %1[%i] : !seq
  %3 = coll.remove %2[%i] : !seq
  %n = coll.size %3 : !seq
  return %n : index
}

// CHECK-LABEL: func @size_after_key_insert(
// CHECK:         %[[SIZE:.*]] = coll.size %arg0
// CHECK:         %[[HAS:.*]] = coll.has %arg0[%arg1]
// CHECK:         %[[STEP:.*]] = arith.select %[[HAS]], %c0, %c1
// CHECK:         arith.addi %[[SIZE]], %[[STEP]]
// CHECK-NOT:     coll.insert
func.func @size_after_key_insert(%m: !map, %k: i64) -> index {
  %1 = coll.insert %m[%k] : !map
  %n = coll.size %1 : !map
  return %n : index
}

// CHECK-LABEL: func @size_after_key_insert_and_remove(
// CHECK-NEXT:    %[[ZERO:.*]] = arith.constant 0
// CHECK-NEXT:    return %[[ZERO]]
func.func @size_after_key_insert_and_remove(%k: i64) -> index {
  %0 = coll.new : !map
  %1 = coll.insert %0[%k] : !map
  %2 = coll.remove %1[%k] : !map
  %n = coll.size %2 : !map
  return %n : index
}

// CHECK-LABEL: func @size_after_ranges(
// CHECK-NEXT:    %[[FOUR:.*]] = arith.constant 4
// CHECK-NEXT:    return %[[FOUR]]
func.func @size_after_ranges(%s: !seq, %t: !seq) -> index {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %0 = coll.clear %s : !seq
  %1 = coll.insert_range %0, %t to %c7 : !seq
  %2 = coll.remove_range %1 from %c1 to %c3 : !seq
  %3 = coll.update %i, %x in %2 : !seq {
    %y = arith.addi %x, %x : i32
    coll.yield %y : i32
  }
  %4 = coll.copy %3 from %c1 : !seq
  %n = coll.size %4 : !seq
  return %n : index
}

// CHECK-LABEL: func @size_of_written_and_of_keys(
// CHECK-DAG:     %[[ROW:.*]] = coll.size %arg2 :
// CHECK-DAG:     %[[KEYS:.*]] = coll.size %arg0 :
// CHECK:         return %[[ROW]], %[[KEYS]]
func.func @size_of_written_and_of_keys(%m: !rows, %k: i64, %row: !seq) -> (index, index) {
  %1 = coll.write %m[%k], %row : !rows
  %n = coll.size %1[%k] : !rows
  %keys = coll.keys %1 : !rows
  %count = coll.size %keys : !coll.seq<i64>
  return %n, %count : index, index
}

// Above the write, the size of another row could fault where it did not run.
// CHECK-LABEL: func @not_size_of_other_row(
// CHECK:         %[[NEW:.*]] = coll.write
// CHECK:         coll.size %[[NEW]]
func.func @not_size_of_other_row(%m: !rows, %k: i64, %j: i64, %i: index, %x: i32) -> index {
  %1 = coll.write %m[%k, %i], %x : !rows
  %n = coll.size %1[%j] : !rows
  return %n : index
}

//===----------------------------------------------------------------------===//
// Updates that nobody observes
//===----------------------------------------------------------------------===//

// CHECK-LABEL: func @overwritten(
// CHECK-NEXT:    coll.write %arg0[%arg1], %arg3
// CHECK-NEXT:    return
func.func @overwritten(%s: !seq, %i: index, %x: i32, %y: i32) -> !seq {
  %1 = coll.write %s[%i], %x : !seq
  %2 = coll.write %1[%i], %y : !seq
  return %2 : !seq
}

// CHECK-LABEL: func @overwritten_with_parent(
// CHECK-NEXT:    coll.write %arg0[%arg1], %arg2
// CHECK-NEXT:    return
func.func @overwritten_with_parent(%m: !rows, %k: i64, %row: !seq) -> !rows {
  %1 = coll.insert %m[%k, end] : !rows
  %2 = coll.write %1[%k], %row : !rows
  return %2 : !rows
}

// CHECK-LABEL: func @inserted_then_written(
// CHECK-NEXT:    coll.insert %arg0[%arg1], %arg2
// CHECK-NEXT:    return
func.func @inserted_then_written(%m: !map, %k: i64, %x: i32) -> !map {
  %1 = coll.insert %m[%k] : !map
  %2 = coll.write %1[%k], %x : !map
  return %2 : !map
}

// CHECK-LABEL: func @not_if_seen_between(
// CHECK-COUNT-2: coll.write
func.func @not_if_seen_between(%s: !seq, %i: index, %j: index, %x: i32, %y: i32) -> (!seq, i32) {
  %1 = coll.write %s[%i], %x : !seq
  %z = coll.read %1[%j] : !seq
  %2 = coll.write %1[%i], %y : !seq
  return %2, %z : !seq, i32
}

// CHECK-LABEL: func @not_a_removed_key(
// CHECK:         coll.remove
func.func @not_a_removed_key(%m: !map, %k: i64, %x: i32) -> !map {
  %1 = coll.remove %m[%k] : !map
  %2 = coll.write %1[%k], %x : !map
  return %2 : !map
}

// CHECK-LABEL: func @unused(
// CHECK-NEXT:    return
func.func @unused(%n: index) {
  %0 = coll.new(%n) : !seq
  %1 = coll.insert %0[end] : !seq
  %2 = coll.copy %1 : !seq
  coll.delete %2 : !seq
  return
}

func.func private @next() -> i32

// CHECK-LABEL: func @unobserved_in_loop(
// CHECK-NOT:     coll.
// CHECK:         call @next
// CHECK-NOT:     coll.
// CHECK:         return
func.func @unobserved_in_loop(%n: index, %step: index) {
  %c0 = arith.constant 0 : index
  %0 = coll.new : !seq
  %log = scf.for %i = %c0 to %n step %step iter_args(%s = %0) -> !seq {
    %x = func.call @next() : () -> i32
    %1 = coll.insert %s[end] : !seq
    %2 = coll.write %1[%c0], %x : !seq
    scf.yield %2 : !seq
  }
  return
}

// On the way, the insert becomes its own operand.
// CHECK-LABEL: func @loop_becomes_unreachable(
// CHECK-NOT:     = coll.
func.func @loop_becomes_unreachable(%s0: !seq) {
  %never = arith.constant false
  cf.cond_br %never, ^loop(%s0 : !seq), ^exit
^loop(%s: !seq):
  %1 = coll.insert %s[end] : !seq
  %n = coll.size %1 : !seq
  %odd = arith.index_cast %n : index to i1
  cf.cond_br %odd, ^again, ^exit
^again:
  %x = call @next() : () -> i32
  cf.br ^loop(%1 : !seq)
^exit:
  return
}

// CHECK-LABEL: func @observed_in_loop(
// CHECK:         coll.insert
func.func @observed_in_loop(%s0: !seq) {
  cf.br ^loop(%s0 : !seq)
^loop(%s: !seq):
  %n = coll.size %s : !seq
  %1 = coll.insert %s[end] : !seq
  %odd = arith.index_cast %n : index to i1
  cf.cond_br %odd, ^loop(%1 : !seq), ^exit
^exit:
  return
}

//===----------------------------------------------------------------------===//
// fold and update
//===----------------------------------------------------------------------===//

// CHECK-LABEL: func @fold_over_empty(
// CHECK-NEXT:    return %arg0
func.func @fold_over_empty(%init: i32) -> i32 {
  %0 = coll.new : !map
  %r = coll.fold %k, %x in %0 iter_args(%a = %init) -> (i32) : !map {
    %y = func.call @next() : () -> i32
    coll.yield %y : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @not_fold_over_zeros(
// CHECK-COUNT-2: coll.fold
func.func @not_fold_over_zeros(%n: index, %init: i32) -> i32 {
  %0 = coll.new(%n) : !seq
  %r = coll.fold %i, %x in %0 iter_args(%a = %init) -> (i32) : !seq {
    %y = arith.muli %a, %a : i32
    coll.yield %y : i32
  }
  %1 = coll.new : !coll.array<2 x i32>
  %q = coll.fold %i, %x in %1 iter_args(%a = %r) -> (i32) : !coll.array<2 x i32> {
    %y = arith.muli %a, %a : i32
    coll.yield %y : i32
  }
  return %q : i32
}

// CHECK-LABEL: func @idle_accumulator(
// CHECK:         %[[NEW:.*]] = coll.update %{{.*}}, %{{.*}} in %arg0 : !coll.seq<i32> {
// CHECK:           coll.yield %arg1 : i32
// CHECK:         return %[[NEW]], %arg1
func.func @idle_accumulator(%s: !seq, %init: i32) -> (!seq, i32) {
  %new, %r = coll.update %i, %x in %s iter_args(%a = %init) -> (i32) : !seq {
    coll.yield %a, %a : i32, i32
  }
  return %new, %r : !seq, i32
}
