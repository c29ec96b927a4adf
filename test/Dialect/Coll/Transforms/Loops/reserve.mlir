// RUN: mem-opt %s --coll-reserve | FileCheck %s --implicit-check-not=coll.reserve
// RUN: mem-opt %s --coll-reserve --remarks-filter=coll-reserve -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!seq = !coll.seq<i64>
!map = !coll.assoc<i64, i64>
func.func private @show(i64)

// REMARK-COUNT-3: reserved room before the loop
// CHECK-LABEL: func @in_a_fold(
// CHECK:         coll.size %arg0
// CHECK:         arith.muli %{{.+}}, %c2
// CHECK-COUNT-2: coll.reserve
// CHECK:         coll.fold
func.func @in_a_fold(%m: !map, %s: !seq) -> (!seq, !map) {
  %empty = coll.new : !map
  %r:2 = coll.fold %k, %v in %m iter_args(%a = %s, %copy = %empty) -> (!seq, !map) : !map {
    %b = coll.insert %a[end], %k : !seq
    %c = coll.insert %b[end], %v : !seq
    %more = coll.insert %copy[%k], %v : !map
    coll.yield %c, %more : !seq, !map
  }
  return %r#0, %r#1 : !seq, !map
}

// REMARK: reserved room
// CHECK-LABEL: func @in_blocks(
// CHECK:         arith.minui
// CHECK:         coll.reserve %arg0
// CHECK-NEXT:    cf.br
func.func @in_blocks(%s: !seq, %from: i64, %n: i64) -> !seq {
  %one = arith.constant 1 : i64
  cf.br ^test(%from, %s : i64, !seq)
^test(%i: i64, %a: !seq):
  %end = arith.addi %n, %n : i64
  %more = arith.cmpi slt, %i, %end : i64
  cf.cond_br %more, ^body, ^done
^body:
  %b = coll.insert %a[end], %i : !seq
  %next = arith.addi %i, %one : i64
  cf.br ^test(%next, %b : i64, !seq)
^done:
  return %a : !seq
}

// REMARK: keys may repeat
// REMARK: it may not run in each round
// REMARK: the loop does more than add
// CHECK-LABEL: func @not_these_inserts(
func.func @not_these_inserts(%s: !seq, %t: !seq, %u: !seq, %c: i1) -> (!map, !seq, !seq) {
  %empty = coll.new : !map
  %r:3 = coll.fold %i, %x in %s iter_args(%m = %empty, %a = %t, %b = %u) -> (!map, !seq, !seq) : !seq {
    %m1 = coll.insert %m[%x] : !map
    %a1 = scf.if %c -> !seq {
      %more = coll.insert %a[end] : !seq
      scf.yield %more : !seq
    } else {
      scf.yield %a : !seq
    }
    %b1 = coll.insert %b[end] : !seq
    %b2 = coll.remove %b1[%i] : !seq
    coll.yield %m1, %a1, %b2 : !map, !seq, !seq
  }
  return %r#0, %r#1, %r#2 : !map, !seq, !seq
}

// REMARK: the loop may end early
// REMARK: the number of rounds is not known
// CHECK-LABEL: func @not_these_loops(
func.func @not_these_loops(%s: !seq, %t: !seq, %c: i1, %n: index) -> !seq {
  %r = coll.fold %i, %x in %s iter_args(%a = %t) -> (!seq) : !seq {
    %b = coll.insert %a[end] : !seq
    coll.yield %b : !seq until %c
  }
  %q = scf.for %i = %n to %n step %n iter_args(%a = %r) -> !seq {
    %b = coll.insert %a[end] : !seq
    scf.yield %b : !seq
  }
  return %q : !seq
}
