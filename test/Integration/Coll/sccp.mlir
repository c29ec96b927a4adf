// The value that is read back is a constant only in the first iteration.
// RUN: %run-coll %s --sccp --coll-lower=remarks=false | FileCheck %s --match-full-lines

// CHECK:      0
// CHECK-NEXT: 1
// CHECK-NEXT: 2
// CHECK-NEXT: 3

!m = !coll.assoc<i64, i64>
func.func private @print(i64)
func.func @main() -> i32 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c4 = arith.constant 4 : i64
  %e = coll.new : !m
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%x = %c0) -> i64 : i64 {
    %m = coll.insert %e[%c1], %x : !m
    %y = coll.read %m[%c1] : !m
    func.call @print(%y) : (i64) -> ()
    %n = arith.addi %x, %c1 : i64
    scf.yield %n : i64
  }
  %ok = arith.constant 0 : i32
  return %ok : i32
}
