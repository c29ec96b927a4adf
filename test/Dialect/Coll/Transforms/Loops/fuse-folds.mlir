// RUN: mem-opt %s --coll-fuse-folds | FileCheck %s 
// RUN: mem-opt %s --coll-fuse-folds --remarks-filter=coll-fuse-folds -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!seq = !coll.seq<i64>
!map = !coll.assoc<i64, i64>
func.func private @show(i64)

// REMARK: joined with the loop before
// REMARK: joined with the loop before
// CHECK-LABEL: func @three_loops(
// CHECK:         coll.update %{{.+}}, %[[X:[^ ]+]] in %arg0
// CHECK:           %[[NEW:.+]] = arith.muli %[[X]], %[[X]]
// CHECK:           arith.addi %{{.+}}, %[[NEW]]
// CHECK-NOT:     coll.fold
func.func @three_loops(%s: !seq, %z: i64) -> (!seq, i64, i64) {
  %most = coll.fold %i, %x in %s iter_args(%a = %z) -> (i64) : !seq {
    %b = arith.maxsi %a, %x : i64
    coll.yield %b : i64
  }
  %t = coll.update %i, %x in %s : !seq {
    %y = arith.muli %x, %x : i64
    coll.yield %y : i64
  }
  %sum = coll.fold %i, %x in %t iter_args(%a = %z) -> (i64) : !seq {
    %b = arith.addi %a, %x : i64
    func.call @show(%b) : (i64) -> ()
    coll.yield %b : i64
  }
  return %t, %most, %sum : !seq, i64, i64
}

// REMARK: the first one's result is needed
// CHECK-LABEL: func @not_with_a_needed_result(
// CHECK:         coll.fold
// CHECK:         coll.update
func.func @not_with_a_needed_result(%s: !seq, %z: i64) -> !seq {
  %most = coll.fold %i, %x in %s iter_args(%a = %z) -> (i64) : !seq {
    coll.yield %x : i64
  }
  %t = coll.update %i, %x in %s : !seq {
    coll.yield %most : i64
  }
  return %t : !seq
}

// REMARK: their effects must stay in order
// REMARK: an op between them is in the way
// REMARK: they go in opposite directions
// REMARK: one may end early
// CHECK-LABEL: func @not_with_these_neighbors(
// CHECK-COUNT-5: coll.fold
func.func @not_with_these_neighbors(%s: !seq, %z: i64, %c: i1) {
  coll.fold %i, %x in %s : !seq {
    func.call @show(%x) : (i64) -> ()
    coll.yield
  }
  coll.fold %i, %x in %s : !seq {
    func.call @show(%z) : (i64) -> ()
    coll.yield
  }
  func.call @show(%z) : (i64) -> ()
  coll.fold %i, %x in %s : !seq {
    coll.yield
  }
  coll.fold reverse %i, %x in %s : !seq {
    coll.yield
  }
  coll.fold reverse %i, %x in %s : !seq {
    coll.yield until %c
  }
  return
}

// The calls may be what keeps the division from trapping.
// REMARK: the first may not get to its end
// CHECK-LABEL: func @not_after_a_call(
// CHECK-COUNT-2: coll.fold
func.func @not_after_a_call(%s: !seq, %z: i64) -> i64 {
  coll.fold %i, %x in %s : !seq {
    func.call @show(%x) : (i64) -> ()
    coll.yield
  }
  %last = coll.fold %i, %x in %s iter_args(%a = %z) -> (i64) : !seq {
    %b = arith.divui %x, %z : i64
    coll.yield %b : i64
  }
  return %last : i64
}

// REMARK: the second changes a collection that the first reads
// CHECK-LABEL: func @not_with_a_copy(
// CHECK:         coll.fold
// CHECK:         coll.update
func.func @not_with_a_copy(%s: !seq, %z: i64, %j: index) -> (!seq, i64) {
  %last = coll.fold %i, %x in %s iter_args(%a = %z) -> (i64) : !seq {
    %y = coll.read %s[%j] : !seq
    coll.yield %y : i64
  }
  %t = coll.update %i, %x in %s : !seq {
    coll.yield %z : i64
  }
  return %t, %last : !seq, i64
}
