// The callee's only resume is folded away.
// RUN: %run-coll %s | FileCheck %s --match-full-lines
// RUN: %run-coll %s --canonicalize --coll-lower | FileCheck %s --match-full-lines

// CHECK: 0

!s = !coll.seq<i64>
!x = !llvm.struct<(ptr, i32)>
func.func private @print(i64)
llvm.func @throwIfZero(i64)
func.func private @f(%on: i1, %v: i64) {
  %t = coll.new : !s
  %off = arith.constant false
  cf.cond_br %off, ^try, ^done
^try:
  llvm.invoke @throwIfZero(%v) to ^done unwind ^pad : (i64) -> ()
^pad:
  %e = llvm.landingpad cleanup : !x
  coll.resume %e : !x with %t : !s
^done:
  return
}
func.func @main() -> i32 {
  %no = arith.constant false
  %c0 = arith.constant 0 : i64
  %i0 = arith.constant 0 : index
  %ok = arith.constant 0 : i32
  %null = llvm.mlir.zero : !llvm.ptr
  coll.invoke @f(%no, %c0) to ^done unwind ^pad : (i1, i64) -> () unwinding [!s]
^pad(%t: !s):
  %e = llvm.landingpad (catch %null : !llvm.ptr) : !x
  %y = coll.read %t[%i0] : !s
  call @print(%y) : (i64) -> ()
  return %ok : i32
^done:
  call @print(%c0) : (i64) -> ()
  return %ok : i32
}
