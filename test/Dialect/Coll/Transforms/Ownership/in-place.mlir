// Nothing here is copied, with or without stock passes before.

// DEFINE: %{check} = --coll-assign-ownership --verify-diagnostics \
// DEFINE:   | FileCheck %s --implicit-check-not=coll.copy
// RUN: mem-opt %s %{check}
// RUN: mem-opt %s --cse %{check}
// RUN: mem-opt %s --canonicalize %{check}
// RUN: mem-opt %s --canonicalize --cse --canonicalize %{check}

!seq = !coll.seq<i32>
!rows = !coll.assoc<i64, !seq>
!pair = !coll.tuple<!seq, !seq>
!ref = !coll.ref<!seq>

func.func private @print(i32)

// CHECK-LABEL: func @equal_collections(
func.func @equal_collections(%n: index, %x: i32, %y: i32) -> (!seq, !seq, !seq, !seq) {
  %a0 = coll.new(%n) : !seq
  %b0 = coll.new(%n) : !seq
  %a1 = coll.insert %a0[end], %x : !seq
  %b1 = coll.insert %b0[end], %y : !seq
  %c0 = coll.new : !seq
  %d0 = coll.new : !seq
  %c1 = coll.insert %c0[end], %x : !seq
  %d1 = coll.insert %d0[end], %x : !seq
  return %a1, %b1, %c1, %d1 : !seq, !seq, !seq, !seq
}

// Canonicalization makes selects of these.
// CHECK-LABEL: func @swap_in_branch(
func.func @swap_in_branch(%a: !seq, %b: !seq, %c: i1) -> (!seq, !seq) {
  %r:2 = scf.if %c -> (!seq, !seq) {
    scf.yield %a, %b : !seq, !seq
  } else {
    scf.yield %b, %a : !seq, !seq
  }
  %q:2 = scf.if %c -> (!seq, !seq) {
    %1 = coll.insert %r#0[end] : !seq
    scf.yield %1, %r#1 : !seq, !seq
  } else {
    %1 = coll.insert %r#1[end] : !seq
    scf.yield %1, %r#0 : !seq, !seq
  }
  return %q#0, %q#1 : !seq, !seq
}

// CHECK-LABEL: func @choose_and_read(
func.func @choose_and_read(%a: !seq, %b: !seq, %c: i1) -> (!seq, !seq, index) {
  %either = arith.select %c, %a, %b : !seq
  %n = coll.size %either : !seq
  return %a, %b, %n : !seq, !seq, index
}

// CHECK-LABEL: func @read_old_value_later(
// CHECK:         coll.read %arg0[%arg1]
// CHECK:         coll.has %arg0
// CHECK:         coll.write %arg0
// CHECK:         {{call|invoke}} @print
// CHECK:         coll.require
// CHECK:         {{call|invoke}} @print
func.func @read_old_value_later(%s: !seq, %i: index, %x: i32, %c: i1) -> !seq {
  %1 = coll.write %s[%i], %x : !seq
  %same = coll.read %s[%i] : !seq
  call @print(%same) : (i32) -> ()
  scf.if %c {
    %j = arith.addi %i, %i : index
    %other = coll.read %s[%j] : !seq
    func.call @print(%other) : (i32) -> ()
  }
  return %1 : !seq
}

// CHECK-LABEL: func @read_old_part_later(
func.func @read_old_part_later(%m: !rows, %k: i64, %i: index) -> (!rows, i32) {
  %row = coll.get %m[%k] : !rows
  %1 = coll.clear %m[%k] : !rows
  %x = coll.read %row[%i] : !seq
  return %1, %x : !rows, i32
}

// CHECK-LABEL: func @write_back(
// CHECK-COUNT-2: coll.take
func.func @write_back(%all: !coll.seq<!rows>, %i: index, %k: i64, %n: index) -> !coll.seq<!rows> {
  %m = coll.get %all[%i] : !coll.seq<!rows>
  %row = coll.get %m[%k] : !rows
  %longer = scf.for %j = %i to %n step %n iter_args(%s = %row) -> !seq {
    %1 = coll.insert %s[end] : !seq
    scf.yield %1 : !seq
  }
  %m1 = coll.write %m[%k], %longer : !rows
  %all1 = coll.write %all[%i], %m1 : !coll.seq<!rows>
  return %all1 : !coll.seq<!rows>
}

// CHECK-LABEL: func @write_back_on_one_path(
// CHECK:         coll.take
func.func @write_back_on_one_path(%m: !rows, %k: i64, %i: index) -> !rows {
  %row = coll.get %m[%k] : !rows
  %full = coll.has %row[%i] : !seq
  %r = scf.if %full -> !rows {
    scf.yield %m : !rows
  } else {
    %1 = coll.insert %row[end] : !seq
    %2 = coll.insert %m[%k], %1 : !rows
    scf.yield %2 : !rows
  }
  return %r : !rows
}

// CHECK-LABEL: func @pop(
// CHECK:         coll.take
func.func @pop(%m: !rows, %k: i64) -> (!rows, !seq) {
  %row = coll.get %m[%k] : !rows
  %1 = coll.remove %m[%k] : !rows
  return %1, %row : !rows, !seq
}

// CHECK-LABEL: func @swap_fields(
// CHECK-COUNT-2: coll.take
func.func @swap_fields(%p: !pair) -> !pair {
  %a = coll.get %p[0] : !pair
  %b = coll.get %p[1] : !pair
  %1 = coll.write %p[0], %b : !pair
  %2 = coll.write %1[1], %a : !pair
  return %2 : !pair
}

// CHECK-LABEL: func @borrow_one_field_change_another(
func.func @borrow_one_field_change_another(%p: !pair) -> !pair {
  %b = coll.get %p[1] : !pair
  %1 = coll.insert %p[0, end] : !pair
  coll.fold %i, %x in %b : !seq {
    func.call @print(%x) : (i32) -> ()
    coll.yield
  }
  return %1 : !pair
}

// CHECK-LABEL: func @update_rows(
func.func @update_rows(%all: !coll.seq<!rows>, %i: index) -> !coll.seq<!rows> {
  %new = coll.update %k, %row in %all[%i] : !coll.seq<!rows> {
    %1 = coll.insert %row[end] : !seq
    coll.yield %1 : !seq
  }
  return %new : !coll.seq<!rows>
}

// Direct callers lend %s, although outside callers hand it over.
// CHECK-LABEL: func private @count.direct(
// CHECK-SAME:    {coll.borrowed}
// CHECK-NOT:     coll.free
// CHECK-LABEL: func @count(
// CHECK-NEXT:    call @count.direct
// CHECK-NEXT:    coll.free %arg0
func.func @count(%s: !seq, %i: index) -> index {
  %more = coll.has %s[%i] : !seq
  %n = scf.if %more -> index {
    %c1 = arith.constant 1 : index
    %next = arith.addi %i, %c1 : index
    %rest = func.call @count(%s, %next) : (!seq, index) -> index
    scf.yield %rest : index
  } else {
    scf.yield %i : index
  }
  return %n : index
}

// CHECK-LABEL: func @grow(
func.func @grow(%s: !seq, %i: index) -> !seq {
  %n = func.call @count(%s, %i) : (!seq, index) -> index
  %short = arith.cmpi ult, %n, %i : index
  cf.cond_br %short, ^again, ^done(%s : !seq)
^again:
  %1 = coll.insert %s[end] : !seq
  %2 = func.call @grow(%1, %i) : (!seq, index) -> !seq
  cf.br ^done(%2 : !seq)
^done(%r: !seq):
  return %r : !seq
}

func.func private @append(%s: !seq) -> !seq {
  %1 = coll.insert %s[end] : !seq
  return %1 : !seq
}

// CHECK-LABEL: func @write_back_to_object(
// CHECK:         coll.ref.take
func.func @write_back_to_object(%r: !ref) -> index {
  %s = coll.ref.read %r : !ref
  %1 = func.call @append(%s) : (!seq) -> !seq
  coll.ref.write %r, %1 : !ref
  %again = coll.ref.read %r : !ref
  %n = coll.size %again : !seq
  return %n : index
}

// CHECK-LABEL: func @copy_of_dead_value(
// CHECK-NEXT:    return %arg0
func.func @copy_of_dead_value(%s: !seq) -> !seq {
  %1 = coll.copy %s : !seq
  return %1 : !seq
}
