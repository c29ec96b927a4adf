// RUN: mem-opt %s --convert-llvm-to-mem --mem-eliminate-dead-loads | FileCheck %s

llvm.func @reads(%p: !llvm.ptr) -> i32 {
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.return %x : i32
}

llvm.func @recurses() {
  llvm.call @recurses() : () -> ()
  llvm.return
}

// CHECK-LABEL: func @unused(
// CHECK-NEXT:    mem.entry
// CHECK-NEXT:    mem.return
llvm.func @unused(%p: !llvm.ptr) {
  %q = llvm.load %p : !llvm.ptr -> !llvm.ptr
  %x = llvm.call @reads(%q) : (!llvm.ptr) -> i32
  llvm.return
}

// CHECK-LABEL: func @only_feeds_itself(
// CHECK-NOT:     {{mem.load|i32}}
// CHECK:         mem.spin
// CHECK-NOT:     {{mem.load|i32}}
// CHECK:         mem.return
llvm.func @only_feeds_itself(%p: !llvm.ptr, %c: i1) {
  %first = llvm.load %p : !llvm.ptr -> i32
  llvm.br ^loop(%first : i32)
^loop(%sum: i32):
  %x = llvm.load %p : !llvm.ptr -> i32
  %next = llvm.add %sum, %x : i32
  llvm.cond_br %c, ^loop(%next : i32), ^exit
^exit:
  llvm.return
}

// CHECK-LABEL: func @not_what_a_branch_decides_on(
// CHECK:         mem.load
llvm.func @not_what_a_branch_decides_on(%p: !llvm.ptr) {
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.switch %x : i32, ^exit(%x : i32) []
^exit(%unused: i32):
  llvm.return
}

// CHECK-LABEL: func @not_observable(
// CHECK:         mem.opaque "llvm.load"
// CHECK:         mem.opaque "llvm.load"
// CHECK:         mem.call @recurses
llvm.func @not_observable(%p: !llvm.ptr) {
  %x = llvm.load volatile %p : !llvm.ptr -> i32
  %y = llvm.load %p atomic monotonic {alignment = 4} : !llvm.ptr -> i32
  llvm.call @recurses() : () -> ()
  llvm.return
}

#file = #llvm.di_file<"a.c" in "">
#variable = #llvm.di_local_variable<scope = #file, name = "x">

// CHECK-LABEL: func @only_described(
// CHECK-NOT:     mem.load
// CHECK:         %[[GONE:.+]] = llvm.mlir.poison
// CHECK:         llvm.intr.dbg.value #{{.+}} = %[[GONE]]
llvm.func @only_described(%p: !llvm.ptr) {
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.intr.dbg.value #variable = %x : i32
  llvm.return
}
