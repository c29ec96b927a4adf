// What a resume would hand over is larger than the stack.
// RUN: %run-coll %s | FileCheck %s --match-full-lines

// CHECK: 1

!t = !coll.array<4000000 x i64>
!x = !llvm.struct<(ptr, i32)>
func.func private @print(i64)
llvm.func @throwIfZero(i64)
func.func private @f(%on: i1, %v: i64) {
  %t = coll.new : !t
  cf.br ^try
^try:
  llvm.invoke @throwIfZero(%v) to ^done unwind ^pad : (i64) -> ()
^pad:
  %e = llvm.landingpad cleanup : !x
  coll.resume %e : !x with %t : !t
^done:
  return
}
func.func @main() -> i32 {
  %no = arith.constant false
  %c1 = arith.constant 1 : i64
  %i0 = arith.constant 0 : index
  %ok = arith.constant 0 : i32
  %null = llvm.mlir.zero : !llvm.ptr
  coll.invoke @f(%no, %c1) to ^done unwind ^pad : (i1, i64) -> () unwinding [!t]
^pad(%t: !t):
  %e = llvm.landingpad (catch %null : !llvm.ptr) : !x
  %y = coll.read %t[%i0] : !t
  call @print(%y) : (i64) -> ()
  return %ok : i32
^done:
  call @print(%c1) : (i64) -> ()
  return %ok : i32
}
