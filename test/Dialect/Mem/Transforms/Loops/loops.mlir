// RUN: mem-opt %s --convert-llvm-to-mem --mem-hoist-loads --mem-promote-locations | FileCheck %s
// RUN: mem-opt %s --mem-optimize -o /dev/null

llvm.mlir.global @g(0 : i32) : i32
llvm.func @outside()
llvm.func @personality(...) -> i32

// CHECK-LABEL: func @two_ways_in(
// CHECK:         mem.load %arg0 reads(%{{.+}}) : i32
// CHECK-NEXT:    br ^[[LOOP:bb[0-9]+]]
// CHECK:       ^[[LOOP]](
// CHECK-NOT:     mem.load
// CHECK:         mem.return
llvm.func @two_ways_in(%p: !llvm.ptr, %c: i1, %a: i32, %b: i32) -> i32 attributes {passthrough = ["mustprogress"]} {
  llvm.cond_br %c, ^loop(%a : i32), ^loop(%b : i32)
^loop(%sum: i32):
  %x = llvm.load %p invariant {memopt.value_facts = "odd"} : !llvm.ptr -> i32
  %next = llvm.add %sum, %x : i32
  %more = llvm.icmp "slt" %next, %b : i32
  llvm.cond_br %more, ^loop(%next : i32), ^exit
^exit:
  llvm.return %next : i32
}

// CHECK-LABEL: func @not_speculated_under_sanitizer(
// CHECK:         cond_br
// CHECK:         mem.load
llvm.func @not_speculated_under_sanitizer(%c: i1) -> i32 attributes {passthrough = ["sanitize_thread"]} {
  %g = llvm.mlir.addressof @g : !llvm.ptr
  llvm.br ^loop
^loop:
  llvm.cond_br %c, ^body, ^exit
^body:
  %x = llvm.load %g : !llvm.ptr -> i32
  llvm.br ^loop
^exit:
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.return %zero : i32
}

// CHECK-LABEL: func @promised_argument(
// CHECK:         mem.load %arg0 {{.*}}alignment = 1
// CHECK:         cond_br
llvm.func @promised_argument(%p: !llvm.ptr {llvm.dereferenceable = 4 : i64}, %c: i1) attributes {passthrough = ["nofree"]} {
  llvm.br ^loop
^loop:
  llvm.cond_br %c, ^body, ^exit
^body:
  %x = llvm.load %p {alignment = 4} : !llvm.ptr -> i32
  llvm.br ^loop
^exit:
  llvm.return
}

// CHECK-LABEL: func @not_irreducible(
// CHECK:       {{^ *}}^bb1(
// CHECK-NEXT:    mem.load
// CHECK:         mem.store
// CHECK:       {{^ *}}^bb2(
llvm.func @not_irreducible(%p: !llvm.ptr, %c: i1) {
  llvm.cond_br %c, ^first, ^second
^first:
  %x = llvm.load %p : !llvm.ptr -> i32
  %y = llvm.add %x, %x : i32
  llvm.store %y, %p : i32, !llvm.ptr
  llvm.br ^second
^second:
  llvm.cond_br %c, ^first, ^exit
^exit:
  llvm.return
}

// The first loop's exit is the second one's entry.
// CHECK-LABEL: func @one_loop_into_another(
// CHECK:         %[[STORED:.+]] = mem.store
// CHECK:         mem.load %arg0 reads(%[[STORED]]
// CHECK:         mem.store
// CHECK-NEXT:    mem.return
llvm.func @one_loop_into_another(%p: !llvm.ptr, %v: i32, %c: i1) attributes {passthrough = ["mustprogress"]} {
  llvm.br ^first
^first:
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.cond_br %c, ^first, ^second
^second:
  %x = llvm.load %p : !llvm.ptr -> i32
  %y = llvm.add %x, %x : i32
  llvm.store %y, %p : i32, !llvm.ptr
  llvm.cond_br %c, ^second, ^exit
^exit:
  llvm.return
}

// The load after the loop asks for the state before it.
// CHECK-LABEL: func @not_against_the_tokens(
// CHECK:       {{^ *}}^bb1(
// CHECK-NEXT:    mem.store
llvm.func @not_against_the_tokens(%v: i32, %c: i1) -> i32 {
  %a0, %io = mem.entry [global "g"]
  %g = llvm.mlir.addressof @g : !llvm.ptr
  mem.br ^loop(%a0 : !mem.state<0>)
^loop(%a1: !mem.state<0>):
  %a2 = mem.store %v, %g writes(%a1<0>) : i32
  mem.cond_br %c, ^loop(%a2 : !mem.state<0>), ^exit
^exit:
  %x = mem.load %g reads(%a0<0>) : i32
  mem.return %x reads(%a2<0>) io(%io) : i32
}
