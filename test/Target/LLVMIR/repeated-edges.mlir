// The blocks that export adds come in the order of the cases, in every run.
// RUN: mem-opt %s --emit-llvm | FileCheck %s

// CHECK: i32 4, label %[[#FIRST:]]
// CHECK: i32 5, label %[[#FIRST + 2]]
// CHECK: i32 6, label %[[#FIRST + 4]]
llvm.func @f(%v: i32, %w: i32) -> i32 {
  llvm.switch %v : i32, ^a(%v : i32) [
    2: ^b(%v : i32), 3: ^c(%v : i32), 4: ^b(%w : i32), 5: ^c(%w : i32), 6: ^a(%w : i32)
  ]
^a(%x: i32):
  llvm.return %x : i32
^b(%y: i32):
  llvm.return %y : i32
^c(%z: i32):
  llvm.return %z : i32
}
