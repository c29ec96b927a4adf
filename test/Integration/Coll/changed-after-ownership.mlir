// CSE would give two owners one array.
// RUN: not mem-opt %s --coll-assign-ownership --cse --coll-lower 2>&1 | FileCheck %s --check-prefix=ERROR
// RUN: mem-opt %s --coll-assign-ownership -o %t.mlir
// RUN: %run-coll %t.mlir | FileCheck %s --match-full-lines

// ERROR: error: the collections have changed since 'coll-assign-ownership'
// CHECK:      7
// CHECK-NEXT: 0

!s = !coll.seq<i64>
func.func private @print(i64)
func.func @main() -> i32 {
  %i0 = arith.constant 0 : index
  %i3 = arith.constant 3 : index
  %c7 = arith.constant 7 : i64
  %a = coll.new(%i3) : !s
  %b = coll.write %a[%i0], %c7 : !s
  %t = coll.new : !coll.array<32 x i64>
  %u = coll.write %t[%i0], %c7 : !coll.array<32 x i64>
  %v = coll.write %t[%i3], %c7 : !coll.array<32 x i64>
  %j = func.call @id(%i0) : (index) -> index
  %x = coll.read %u[%j] : !coll.array<32 x i64>
  %y = coll.read %v[%j] : !coll.array<32 x i64>
  call @print(%x) : (i64) -> ()
  call @print(%y) : (i64) -> ()
  %ok = arith.constant 0 : i32
  return %ok : i32
}
func.func @id(%i: index) -> index { return %i : index }
