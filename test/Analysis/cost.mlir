// RUN: memopt-test-cost %s | FileCheck %s --match-full-lines
// Tokens change neither a cost nor the pressure.
// RUN: mem-opt %s --allow-unregistered-dialect --convert-llvm-to-mem -o %t.mlir
// RUN: memopt-test-cost %t.mlir | FileCheck %s --match-full-lines

llvm.func @unknown(i64) -> i64

// CHECK:      constant: 0
// CHECK-NEXT: add: 1
// CHECK-NEXT: divide: 20
// CHECK-NEXT: divide by 8: 1
// CHECK-NEXT: field: 0
// CHECK-NEXT: element: 1
// CHECK-NEXT: load: 4
// CHECK-NEXT: float add: 4
// CHECK-NEXT: store: 2
// CHECK-NEXT: short copy: 6
// CHECK-NEXT: long copy: 58
// CHECK-NEXT: call: 11
llvm.func @costs(%p: !llvm.ptr, %n: i64) {
  %eight = arith.constant {name = "constant"} 8 : i64
  %0 = llvm.add %n, %n {name = "add"} : i64
  %1 = llvm.udiv %0, %n {name = "divide"} : i64
  %2 = arith.divui %1, %eight {name = "divide by 8"} : i64
  %3 = llvm.getelementptr %p[%eight] {name = "field"} : (!llvm.ptr, i64) -> !llvm.ptr, f64
  %4 = llvm.getelementptr %p[%2] {name = "element"} : (!llvm.ptr, i64) -> !llvm.ptr, f64
  %5 = llvm.load %3 {name = "load"} : !llvm.ptr -> f64
  %6 = llvm.fadd %5, %5 {name = "float add"} : f64
  llvm.store %6, %4 {name = "store"} : f64, !llvm.ptr
  "llvm.intr.memcpy"(%3, %4, %eight) <{isVolatile = false}> {name = "short copy"} : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memcpy"(%3, %4, %n) <{isVolatile = false}> {name = "long copy"} : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %7 = llvm.call @unknown(%n) {name = "call"} : (i64) -> i64
  llvm.return
}

// CHECK-NEXT: other dialect: 8
"other.op"() {name = "other dialect"} : () -> ()

// %p, %n, %i and %sum go round. %field shares the register of %p, and %later
// only passes by. %address and %x are the temporaries.
// CHECK-NEXT: loop: across 3+1, peak 4+2, of 15, room for i64 f64
llvm.func @sum(%p: !llvm.ptr, %n: i64, %start: f64, %later: i64) -> i64 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %field = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, f64
  llvm.br ^head(%one, %start : i64, f64)
^head(%i: i64, %sum: f64):
  %more = llvm.icmp "slt" %i, %n : i64
  llvm.cond_br %more, ^body, ^exit
^body:
  %address = llvm.getelementptr %p[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f64
  %x = llvm.load %address : !llvm.ptr -> f64
  %total = llvm.fadd %sum, %x : f64
  llvm.store %total, %field : f64, !llvm.ptr
  %next = llvm.add %i, %one : i64
  llvm.br ^head(%next, %total : i64, f64)
^exit:
  llvm.return %later : i64
}

// No floating-point register survives a call.
// CHECK-NEXT: loop: across 3+0, peak 3+0, of 15, room for i64
llvm.func @with_call(%n: i64) {
  %one = arith.constant 1 : i64
  %last = scf.for %i = %one to %n step %one iter_args(%x = %n) -> i64 : i64 {
    %y = llvm.call @unknown(%x) : (i64) -> i64
    scf.yield %y : i64
  }
  llvm.return
}

// CHECK-NEXT: loop: across 17+0, peak 17+0, of 15, room for f64
llvm.func @crowded(%wide: i1024, %p: !llvm.ptr) {
  llvm.br ^loop
^loop:
  llvm.store %wide, %p : i1024, !llvm.ptr
  llvm.br ^loop
}
