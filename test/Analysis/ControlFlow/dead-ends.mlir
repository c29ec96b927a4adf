// A region that never returns is an exit of the loop round it, and no token is
// stale in the code behind it.

// RUN: mem-opt %s --mem-print-loops -o /dev/null | FileCheck %s
// RUN: mem-opt %s --convert-llvm-to-mem --convert-mem-to-llvm -o /dev/null
// RUN: mem-opt %s --mem-optimize | FileCheck %s --check-prefix=KEPT

// CHECK: stop
// CHECK-NOT: independent
// CHECK: {{ }}dependent
// KEPT: llvm.call @die()

llvm.func @die()

llvm.func @stop(%a: !llvm.ptr {llvm.noalias}, %b: !llvm.ptr {llvm.noalias}, %n: i64) {
  %z = llvm.mlir.constant(0 : i64) : i64
  %o = llvm.mlir.constant(1 : i64) : i64
  %z32 = llvm.mlir.constant(0 : i32) : i32
  scf.for %i = %z to %n step %o : i64 {
    %p = llvm.getelementptr inbounds %a[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    %v = llvm.load %p : !llvm.ptr -> i32
    %c = llvm.icmp "slt" %v, %z32 : i32
    scf.if %c {
      scf.execute_region {
        llvm.call @die() : () -> ()
        llvm.unreachable
      }
    }
    %q = llvm.getelementptr inbounds %b[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    llvm.store %v, %q : i32, !llvm.ptr
  }
  llvm.return
}

llvm.func @behind(%a: !llvm.ptr, %v: i32, %n: i64, %c: i1) -> i32 {
  %z = llvm.mlir.constant(0 : i64) : i64
  %o = llvm.mlir.constant(1 : i64) : i64
  llvm.store %v, %a : i32, !llvm.ptr
  scf.for %i = %z to %n step %o : i64 {
    %x = llvm.load %a : !llvm.ptr -> i32
    scf.if %c {
      scf.execute_region { llvm.unreachable }
      llvm.store %x, %a : i32, !llvm.ptr
    }
    %y = llvm.add %x, %v : i32
    llvm.store %y, %a : i32, !llvm.ptr
  }
  %r = llvm.load %a : !llvm.ptr -> i32
  llvm.return %r : i32
}
