// RUN: %python %S/Inputs/editor.py %s | FileCheck %s
// CHECK: {{^}}0 diagnostics

llvm.func @g()

llvm.func @f(%p: !llvm.ptr, %v: i32) -> i32 {
  %start, %io = mem.entry [escaped external "*"]
  %stored = mem.store %v, %p writes(%start<0>) : i32
  // hover mem.store
  // CHECK-NEXT: hover: "mem.store" Generic Form: {{.*}} (i32, !llvm.ptr, !mem.state<0>) -> !mem.state<0>

  %x = mem.load %p reads(%stored<0>) : i32
  // hover %stored
  // CHECK-NEXT: hover: Operation: "mem.store" Result #0 Type: `!mem.state<0>`
  // definition %stored
  // CHECK-NEXT: definition at [[@LINE-8]]: %stored

  // A fault that the parser finds, and one that the verifier does.
  %y = mem.load %p reads(%stored<0>) : i32
  // replace <0> <99>
  // CHECK-NEXT: diagnostic at [[@LINE-2]]: %stored: {{.*}}partition 99 is above the limit of 62
  // CHECK-NEXT: 1 diagnostics
  // CHECK-NEXT: 0 diagnostics
  // replace (%stored<0> (%stored<0>,%start<0>
  // CHECK-NEXT: diagnostic at [[@LINE-6]]: mem.load: 'mem.load' op takes two tokens of type '!mem.state<0>'
  // CHECK-NEXT: 1 diagnostics
  // CHECK-NEXT: 0 diagnostics

  %after, %io1 = mem.call @g() writes(%stored<0>) io(%io) : () -> ()
  // definition @g
  // CHECK-NEXT: definition at 4: llvm.func
  mem.return %x reads(%after<0>) io(%io1) : i32
}
