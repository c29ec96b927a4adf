// RUN: mem-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @load_after_store(
// CHECK-NOT:     mem.load
// CHECK:         mem.return %arg1
llvm.func @load_after_store(%p: !llvm.ptr, %v: i32) -> i32 {
  %a0, %io = mem.entry []
  %a1 = mem.store %v, %p writes(%a0<0>) : i32
  %x = mem.load %p reads(%a1<0>) : i32
  mem.return %x reads(%a1<0>) io(%io) : i32
}

// CHECK-LABEL: func @not_another_address_type_or_state(
// CHECK-COUNT-3: mem.load
llvm.func @not_another_address_type_or_state(%p: !llvm.ptr, %q: !llvm.ptr, %v: i32) {
  %a0, %io0 = mem.entry []
  %before = mem.load %p reads(%a0<0>) : i32
  %a1 = mem.store %v, %p writes(%a0<0>) : i32
  %elsewhere = mem.load %q reads(%a1<0>) : i32
  %wider = mem.load %p reads(%a1<0>) : i64
  %io1 = mem.call (%p, %before, %elsewhere, %wider) io(%io0) : (!llvm.ptr, i32, i32, i64) -> ()
  mem.return reads(%a1<0>) io(%io1)
}

// CHECK-LABEL: func @store_of_loaded(
// CHECK-NOT:     mem.store
llvm.func @store_of_loaded(%p: !llvm.ptr) {
  %a0, %io = mem.entry []
  %x = mem.load %p reads(%a0<0>) : i32
  %a1 = mem.store %x, %p writes(%a0<0>) : i32
  mem.return reads(%a1<0>) io(%io)
}

// CHECK-LABEL: func @not_store_of_older_value(
// CHECK-COUNT-2: mem.store
llvm.func @not_store_of_older_value(%p: !llvm.ptr, %q: !llvm.ptr, %v: i32) {
  %a0, %io = mem.entry []
  %x = mem.load %p reads(%a0<0>) : i32
  %a1 = mem.store %v, %q writes(%a0<0>) : i32
  %a2 = mem.store %x, %p writes(%a1<0>) : i32
  mem.return reads(%a2<0>) io(%io)
}

#root = #llvm.tbaa_root<id = "root">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#tag = #llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 0>

// CHECK-LABEL: func @not_store_that_changes_the_type(
// CHECK:         mem.store
llvm.func @not_store_that_changes_the_type(%p: !llvm.ptr) {
  %a0, %io = mem.entry []
  %x = mem.load %p reads(%a0<0>) : i32
  %a1 = mem.store %x, %p writes(%a0<0>) {tbaa = [#tag]} : i32
  mem.return reads(%a1<0>) io(%io)
}

// CHECK-LABEL: func @overwritten(
// CHECK-NOT:     mem.store %arg1
// CHECK:         mem.store %arg2
llvm.func @overwritten(%p: !llvm.ptr, %v: i32, %w: i32) {
  %a0, %io = mem.entry []
  %a1 = mem.store %v, %p writes(%a0<0>) : i32
  %a2 = mem.store %w, %p writes(%a1<0>) : i32
  mem.return reads(%a2<0>) io(%io)
}

// CHECK-LABEL: func @not_overwritten_but_read(
// CHECK-COUNT-2: mem.store
llvm.func @not_overwritten_but_read(%p: !llvm.ptr, %q: !llvm.ptr, %v: i32) {
  %a0, %io = mem.entry []
  %a1 = mem.store %v, %p writes(%a0<0>) : i32
  %x = mem.load %q reads(%a1<0>) : i32
  %a2 = mem.store %x, %p writes(%a1<0>) : i32
  mem.return reads(%a2<0>) io(%io)
}

// CHECK-LABEL: func @not_overwritten_in_part(
// CHECK-COUNT-2: mem.store
llvm.func @not_overwritten_in_part(%p: !llvm.ptr, %v: i32, %w: i8) {
  %a0, %io = mem.entry []
  %a1 = mem.store %v, %p writes(%a0<0>) : i32
  %a2 = mem.store %w, %p writes(%a1<0>) : i8
  mem.return reads(%a2<0>) io(%io)
}

// CHECK-LABEL: func @only_empty_ranges_go(
// CHECK-NEXT:    mem.entry
// CHECK-NEXT:    mem.memset %arg0, %arg2, %arg3
// CHECK-NEXT:    mem.return
llvm.func @only_empty_ranges_go(%p: !llvm.ptr, %q: !llvm.ptr, %byte: i8, %n: i64) {
  %a0, %io = mem.entry []
  %zero = llvm.mlir.constant(0 : i64) : i64
  %a1 = mem.memcpy %p, %q, %zero writes(%a0<0>) : i64
  %a2 = mem.memmove %p, %q, %zero writes(%a1<0>) : i64
  %a3 = mem.memset %p, %byte, %zero writes(%a2<0>) : i64
  %a4 = mem.memset %p, %byte, %n writes(%a3<0>) : i64
  mem.return reads(%a4<0>) io(%io)
}
