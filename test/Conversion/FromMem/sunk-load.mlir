// A stock pass sinks the load past the store, and the program still sees the old value.
// RUN: mem-opt %s --convert-llvm-to-mem --control-flow-sink -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: mem-opt %t.mlir --convert-mem-to-llvm --convert-scf-to-cf --convert-cf-to-llvm --emit-llvm -o %t.ll
// RUN: clang -w %t.ll -o %t
// RUN: %t

// CHECK: mem.store
// CHECK: scf.if
// CHECK: mem.load

llvm.mlir.global internal @g(0 : i32) : i32

llvm.func @main(%argc: i32) -> i32 {
  %g = llvm.mlir.addressof @g : !llvm.ptr
  %old = llvm.load %g : !llvm.ptr -> i32
  llvm.store %argc, %g : i32, !llvm.ptr
  %c = llvm.trunc %argc : i32 to i1
  %r = scf.if %c -> i32 {
    scf.yield %old : i32
  } else {
    scf.yield %argc : i32
  }
  llvm.return %r : i32
}
