// LLVM dialect that upstream's lowerings made: no data layout, descriptors as structs, and malloc.
// RUN: mem-opt %s --convert-scf-to-cf --finalize-memref-to-llvm --convert-to-llvm --reconcile-unrealized-casts -o %t.mlir
// RUN: mem-opt %t.mlir -o %t.before
// RUN: mem-opt %t.mlir --convert-llvm-to-mem --convert-mem-to-llvm | diff - %t.before
// RUN: mem-opt %t.mlir --mem-optimize --emit-llvm -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: clang -w %t.ll -o %t
// RUN: %t

// Of the two buffers, only %numbers is left.
// CHECK-LABEL: define i32 @main(
// CHECK:         @malloc
// CHECK-NOT:     @malloc
// CHECK:         load i32
// CHECK-NOT:     load
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %zero = arith.constant 0 : i32
  %expected = arith.constant 45 : i32
  %numbers = memref.alloc(%c10) : memref<?xi32>
  %total = memref.alloc() : memref<i32>
  scf.for %i = %c0 to %c10 step %c1 {
    %v = arith.index_cast %i : index to i32
    memref.store %v, %numbers[%i] : memref<?xi32>
  }
  memref.store %zero, %total[] : memref<i32>
  scf.for %i = %c0 to %c10 step %c1 {
    %sum = memref.load %total[] : memref<i32>
    %v = memref.load %numbers[%i] : memref<?xi32>
    %next = arith.addi %sum, %v : i32
    memref.store %next, %total[] : memref<i32>
  }
  %result = memref.load %total[] : memref<i32>
  memref.dealloc %numbers : memref<?xi32>
  memref.dealloc %total : memref<i32>
  %status = arith.subi %result, %expected : i32
  return %status : i32
}
