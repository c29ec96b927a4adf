// Parallel loops run in sequence, and may use collections.

// RUN: %run-coll %s | FileCheck %s --match-full-lines

!seq = !coll.seq<i64>

func.func private @print(i64)

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i64
  %s = coll.new(%c3) : !seq
  %sum = scf.parallel (%i) = (%c0) to (%c3) step (%c1) init(%zero) -> i64 {
    %last = coll.cursor.last %s : !seq
    scf.reduce(%last : i64) {
    ^bb0(%a: i64, %b: i64):
      %both = arith.addi %a, %b : i64
      scf.reduce.return %both : i64
    }
  }
  // CHECK-COUNT-9: 6
  // CHECK-NOT: 6
  scf.forall (%i) in (%c3) {
    coll.fold %j, %x in %s : !seq {
      func.call @print(%sum) : (i64) -> ()
      coll.yield
    }
  }
  %ok = arith.constant 0 : i32
  return %ok : i32
}
