// RUN: mem-opt %s --split-input-file --convert-mem-to-llvm --verify-diagnostics | FileCheck %s

// It would have run anyway.
// CHECK-LABEL: func @moved_within_a_block(
// CHECK:         llvm.getelementptr
// CHECK:         llvm.load
// CHECK:         llvm.store
llvm.func @moved_within_a_block(%p: !llvm.ptr, %v: i32) -> i32 {
  %a0, %io = mem.entry []
  %a1 = mem.store %v, %p writes(%a0<0>) : i32
  %q = llvm.getelementptr %p[%v] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %x = mem.load %q reads(%a0<0>) : i32
  mem.return %x reads(%a1<0>) io(%io) : i32
}

// -----

llvm.mlir.global internal @g(0 : i32) : i32

// CHECK-LABEL: func @moved_out_of_a_branch(
// CHECK:         %[[X:.+]] = llvm.load %{{[0-9]+}} : !llvm.ptr
// CHECK:         llvm.store
// CHECK:         scf.yield %[[X]]
llvm.func @moved_out_of_a_branch(%v: i32, %c: i1) -> i32 {
  %a0, %io = mem.entry []
  %g = llvm.mlir.addressof @g : !llvm.ptr
  %a1 = mem.store %v, %g writes(%a0<0>) : i32
  %r = scf.if %c -> i32 {
    %x = mem.load %g reads(%a0<0>) {memopt.value_facts = "positive"} : i32
    scf.yield %x : i32
  } else {
    scf.yield %v : i32
  }
  mem.return %r reads(%a1<0>) io(%io) : i32
}

// -----

llvm.mlir.global internal @g(0 : i32) : i32

llvm.func @sanitized(%v: i32, %c: i1) attributes {passthrough = ["sanitize_thread"]} {
  %a0, %io = mem.entry []
  %g = llvm.mlir.addressof @g : !llvm.ptr
  // expected-note @below {{consumed by this op}}
  %a1 = mem.store %v, %g writes(%a0<0>) : i32
  scf.if %c {
    // expected-error @below {{cannot be moved back safely}}
    %x = mem.load %g reads(%a0<0>) : i32
  }
  mem.return reads(%a1<0>) io(%io)
}

// -----

llvm.func @may_trap_outside_its_branch(%p: !llvm.ptr, %q: !llvm.ptr, %v: i32, %c: i1) -> i32 {
  %a0, %io = mem.entry []
  // expected-note @below {{consumed by this op; use its result}}
  %a1 = mem.store %v, %p writes(%a0<0>) : i32
  %r = scf.if %c -> i32 {
    // expected-error @below {{uses a stale token of type '!mem.state<0>', and cannot be moved back safely}}
    %x = mem.load %q reads(%a0<0>) : i32
    scf.yield %x : i32
  } else {
    scf.yield %v : i32
  }
  mem.return %r reads(%a1<0>) io(%io) : i32
}

// -----

llvm.func @may_trap_before_a_call_that_exits(%p: !llvm.ptr) -> i32 {
  %a0, %io0 = mem.entry []
  // expected-note @below {{consumed by this op}}
  %a1, %io1 = mem.call (%p) writes(%a0<0>) io(%io0) : (!llvm.ptr) -> ()
  // expected-error @below {{cannot be moved back safely}}
  %x = mem.load %p reads(%a0<0>) : i32
  mem.return %x reads(%a1<0>) io(%io1) : i32
}

// -----

llvm.func @address_comes_too_late(%p: !llvm.ptr) -> i32 {
  %a0, %io = mem.entry []
  // expected-note @below {{consumed by this op}}
  %a1 = mem.store %p, %p writes(%a0<0>) : !llvm.ptr
  %q = mem.load %p reads(%a1<0>) : !llvm.ptr
  // expected-error @below {{cannot be moved back safely}}
  %x = mem.load %q reads(%a0<0>) : i32
  mem.return %x reads(%a1<0>) io(%io) : i32
}

// -----

llvm.func @two_writers(%p: !llvm.ptr, %v: i32) {
  %a0, %io = mem.entry []
  // expected-note @below {{consumed by this op}}
  %a1 = mem.store %v, %p writes(%a0<0>) : i32
  // expected-error @below {{'mem.store' op uses a stale token}}
  %a2 = mem.store %v, %p writes(%a0<0>) : i32
  mem.return reads(%a2<0>) io(%io)
}

// -----

llvm.func @stale_in_the_second_iteration(%p: !llvm.ptr, %v: i32, %c: i1) {
  // expected-note @below {{is not the current state on every path}}
  %a0, %io = mem.entry []
  llvm.br ^loop
^loop:
  // expected-error @below {{uses a stale token}}
  %a1 = mem.store %v, %p writes(%a0<0>) : i32
  llvm.cond_br %c, ^loop, ^exit
^exit:
  mem.return reads(%a1<0>) io(%io)
}

// -----

llvm.func @poison() {
  %a0, %io = mem.entry []
  // expected-note @below {{the token comes from here}}
  %bad = ub.poison : !mem.state<0>
  // expected-error @below {{'mem.br' op uses a stale token}}
  mem.br ^exit(%bad : !mem.state<0>)
^exit(%a1: !mem.state<0>):
  mem.return reads(%a1<0>) io(%io)
}

// -----

// CHECK-LABEL: func @harmless_leftovers(
// CHECK-NEXT:    llvm.br ^bb1{{$}}
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    llvm.return
llvm.func @harmless_leftovers(%c: i1) {
  %a0, %io = mem.entry []
  %bad = ub.poison : !mem.io
  mem.br ^exit(%a0, %a0, %io, %bad : !mem.state<0>, !mem.state<0>, !mem.io, !mem.io)
^exit(%a1: !mem.state<0>, %a2: !mem.state<0>, %io1: !mem.io, %unused: !mem.io):
  %either = arith.select %c, %a1, %a2 : !mem.state<0>
  mem.return reads(%either<0>) io(%io1)
}

// -----

llvm.func @select_of_two_states(%p: !llvm.ptr, %v: i32, %c: i1) {
  %a0, %io = mem.entry []
  // expected-note @below {{consumed by this op}}
  %a1 = mem.store %v, %p writes(%a0<0>) : i32
  // expected-error @below {{'arith.select' op uses a stale token}}
  %either = arith.select %c, %a0, %a1 : !mem.state<0>
  mem.return reads(%either<0>) io(%io)
}
