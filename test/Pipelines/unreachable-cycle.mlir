// Dominance does not hold in a block that never runs, so tokens can form a cycle there.
// RUN: mem-opt %s --convert-mem-to-llvm | FileCheck %s
// RUN: mem-opt %s --mem-simplify --convert-mem-to-llvm | FileCheck %s

// CHECK:      func @f(
// CHECK-NEXT:   llvm.return
// CHECK-NOT:    mem.
llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  mem.return reads(%a<0>) io(%io)
^never:
  %slot, %first = mem.alloca %v x i32 writes(%second<0>) : i32
  %second = mem.store %v, %slot writes(%first<0>) : i32
  %own = mem.store %v, %p writes(%own<0>) : i32
  mem.return reads(%own<0>) io(%io)
}
