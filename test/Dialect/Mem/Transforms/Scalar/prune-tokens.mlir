// RUN: mem-opt %s --mem-prune-tokens | FileCheck %s

// Partition 0 never changes; partition 1 does, and values are left alone.
// CHECK-LABEL: func @nested_loops(
// CHECK:         %s0, %s1, %io = mem.entry
// CHECK:       ^bb1(%s1_bb1: !mem.state<1>, %{{[0-9]+}}: i32):
// CHECK:       ^bb2(%s1_bb2: !mem.state<1>):
// CHECK:         mem.return reads(%s0<0>, %{{.+}}<1>)
llvm.func @nested_loops(%p: !llvm.ptr, %v: i32, %c: i1) {
  %a0, %b0, %io = mem.entry [], []
  mem.br ^outer(%a0, %b0, %v : !mem.state<0>, !mem.state<1>, i32)
^outer(%a1: !mem.state<0>, %b1: !mem.state<1>, %w: i32):
  mem.br ^inner(%a1, %b1 : !mem.state<0>, !mem.state<1>)
^inner(%a2: !mem.state<0>, %b2: !mem.state<1>):
  %b3 = mem.store %w, %p writes(%b2<1>) : i32
  llvm.switch %v : i32, ^exit [
    0: ^inner(%a2, %b3 : !mem.state<0>, !mem.state<1>),
    1: ^outer(%a2, %b3, %v : !mem.state<0>, !mem.state<1>, i32)
  ]
^exit:
  mem.return reads(%a2<0>, %b3<1>) io(%io)
}
