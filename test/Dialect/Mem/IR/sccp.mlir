// RUN: mem-opt %s --convert-llvm-to-mem --sccp | FileCheck %s

// The stored value is a constant only in the first iteration.
// CHECK: %[[X:.+]] = mem.load
// CHECK: mem.return %[[X]]
llvm.func @f(%p: !llvm.ptr, %c: i1) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^loop(%one, %one : i32, i32)
^loop(%v: i32, %w: i32):
  llvm.store %v, %p : i32, !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i32
  %next = llvm.add %w, %one : i32
  llvm.cond_br %c, ^loop(%w, %next : i32, i32), ^exit
^exit:
  llvm.return %x : i32
}
