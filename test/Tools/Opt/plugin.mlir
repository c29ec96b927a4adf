// RUN: mlir-opt %s --load-dialect-plugin=%plugin --pass-pipeline='builtin.module(mem-optimize{whole-program=true})' | FileCheck %s
// RUN: mlir-opt %s --load-dialect-plugin=%plugin --load-pass-plugin=%plugin --pass-pipeline='builtin.module(convert-llvm-to-mem)' -o %t.mlir
// RUN: mlir-opt %t.mlir --load-dialect-plugin=%plugin --pass-pipeline='builtin.module(mem-simplify,convert-mem-to-llvm)' | FileCheck %s

// CHECK:      llvm.store
// CHECK-NEXT: llvm.return %arg1
llvm.func @main(%p: !llvm.ptr, %v: i32) -> i32 {
  llvm.store %v, %p : i32, !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.return %x : i32
}
