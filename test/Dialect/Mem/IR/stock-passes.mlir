// What the declared effects let stock passes do, and what they forbid.
// RUN: mem-opt %s --convert-llvm-to-mem --inline --cse --canonicalize --sccp --convert-mem-to-llvm | FileCheck %s

llvm.mlir.global internal @a(0 : i32) : i32
llvm.mlir.global internal @b(0 : i32) : i32
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @use(!llvm.ptr, !llvm.ptr)

llvm.func @get_a() -> i32 {
  %a = llvm.mlir.addressof @a : !llvm.ptr
  %x = llvm.load %a : !llvm.ptr -> i32
  llvm.return %x : i32
}

llvm.func @set_a(%v: i32) {
  %a = llvm.mlir.addressof @a : !llvm.ptr
  llvm.store %v, %a : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: func @loads_merge_past_another_partition(
// CHECK:         %[[X:.+]] = llvm.load
// CHECK-NOT:     llvm.load
// CHECK:         llvm.add %[[X]], %[[X]]
llvm.func @loads_merge_past_another_partition(%v: i32) -> i32 {
  %b = llvm.mlir.addressof @b : !llvm.ptr
  llvm.store %v, %b : i32, !llvm.ptr
  %a = llvm.mlir.addressof @a : !llvm.ptr
  %x = llvm.load %a : !llvm.ptr -> i32
  llvm.store %x, %b : i32, !llvm.ptr
  %y = llvm.load %a : !llvm.ptr -> i32
  %sum = llvm.add %x, %y : i32
  llvm.return %sum : i32
}

// Nothing is inlined, and only the calls that see one state merge.
// CHECK-LABEL: func @reading_calls_merge(
// CHECK-NEXT:    %[[X:.+]] = llvm.call @get_a()
// CHECK-NEXT:    llvm.add %[[X]], %[[X]]
// CHECK-NEXT:    llvm.call @set_a(
// CHECK-NEXT:    llvm.call @get_a()
llvm.func @reading_calls_merge() -> i32 {
  %x = llvm.call @get_a() : () -> i32
  %y = llvm.call @get_a() : () -> i32
  %sum = llvm.add %x, %y : i32
  llvm.call @set_a(%sum) : (i32) -> ()
  %z = llvm.call @get_a() : () -> i32
  llvm.return %z : i32
}

// CHECK-LABEL: func.func @encoded_callee_is_not_inlined(
// CHECK-NEXT:    llvm.call @get_a()
func.func @encoded_callee_is_not_inlined() -> i32 {
  %x = llvm.call @get_a() : () -> i32
  return %x : i32
}

// CHECK-LABEL: func @unread_store_dies(
// CHECK-NOT:     llvm.store
// CHECK:         llvm.return
llvm.func @unread_store_dies(%v: i32) {
  %slot = llvm.alloca %v x i32 : (i32) -> !llvm.ptr
  llvm.store %v, %slot : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: func @effects_stay(
// CHECK-COUNT-2: llvm.call @malloc
// CHECK-COUNT-2: llvm.load volatile
// CHECK:         llvm.inline_asm
llvm.func @effects_stay(%n: i64, %r: !llvm.ptr) {
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  %q = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  %x = llvm.load volatile %r : !llvm.ptr -> i32
  %y = llvm.load volatile %r : !llvm.ptr -> i32
  llvm.inline_asm "", "r,~{memory}" %r : (!llvm.ptr) -> ()
  llvm.call @use(%p, %q) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: func @endless_loop_stays(
// CHECK:         scf.while
llvm.func @endless_loop_stays(%c: i1) {
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  llvm.return
}
