// RUN: mem-opt %s --convert-llvm-to-mem | FileCheck %s
// RUN: mem-opt %s -o %t.before
// RUN: mem-opt %s --convert-llvm-to-mem | mem-opt --convert-llvm-to-mem --convert-mem-to-llvm -o %t.after
// RUN: diff %t.before %t.after

llvm.mlir.global internal @a(0 : i32) : i32
llvm.mlir.global internal @never_written(1 : i32) : i32
llvm.mlir.global external constant @constant(2 : i32) : i32
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func fastcc @outside(i32, ...) -> f32
llvm.func @setjmp(!llvm.ptr) -> i32 attributes {passthrough = ["returns_twice"]}
llvm.func @may_throw() attributes {memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>}

// CHECK-LABEL: func @partitions(
// CHECK-NEXT:    %s0, %s1, %io = mem.entry [escaped external "*"], [global "a"]
// CHECK:         %[[A:.+]] = mem.store %arg1, %{{.+}} writes(%s1<1>)
// CHECK:         %[[X:.+]] = mem.load %arg0 reads(%s0<0>) {alignment = 4 : i64, nontemporal, test.kept}
// CHECK:         mem.return %[[X]] reads(%[[A]]<1>) io(%io)
llvm.func @partitions(%p: !llvm.ptr, %v: i32) -> i32 {
  %a = llvm.mlir.addressof @a : !llvm.ptr
  llvm.store %v, %a : i32, !llvm.ptr
  %x = llvm.load %p {alignment = 4, nontemporal, test.kept} : !llvm.ptr -> i32
  llvm.return %x : i32
}

// CHECK-LABEL: func @unchanging_memory_has_no_token(
// CHECK-NEXT:    mem.entry{{$}}
// CHECK-COUNT-2: mem.load %{{[0-9]+}} : i32
llvm.func @unchanging_memory_has_no_token() {
  %p = llvm.mlir.addressof @never_written : !llvm.ptr
  %q = llvm.mlir.addressof @constant : !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i32
  %y = llvm.load %q : !llvm.ptr -> i32
  llvm.return
}

// CHECK-LABEL: func @private_slot_stays_here(
// CHECK-NEXT:    mem.entry [stack "private_slot_stays_here.0"], [escaped external "shared"]
// CHECK:         mem.alloca %arg0 x i32 writes(%{{[^,]+}}<0>) {alignment = 16 : i64}
// CHECK:         mem.lifetime_start
// CHECK:         mem.call @outside(%arg0, %arg0) writes(%{{[^,]+}}<1>) io(
// CHECK-SAME:      CConv = #llvm.cconv<fastcc>
// CHECK:         mem.lifetime_end
// CHECK:         mem.return reads(%{{[^,]+}}<1>)
llvm.func @private_slot_stays_here(%v: i32) {
  %slot = llvm.alloca %v x i32 {alignment = 16} : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %slot : !llvm.ptr
  llvm.store %v, %slot : i32, !llvm.ptr
  %r = llvm.call fastcc tail @outside(%v, %v) vararg(!llvm.func<f32 (i32, ...)>)
      {fastmathFlags = #llvm.fastmath<nnan>, no_inline} : (i32 {llvm.signext}, i32) -> f32
  llvm.intr.lifetime.end %slot : !llvm.ptr
  llvm.return
}

// CHECK-LABEL: func @heap(
// CHECK-NEXT:    mem.entry [escaped external "*"], [heap "heap.0"]
// CHECK:         mem.alloc @malloc(%arg1) writes(%{{.+}}<0>, %{{.+}}<1>) :
// CHECK:         mem.memset %{{.+}} writes(%{{[^,]+}}<1>)
// CHECK:         mem.memcpy %arg0, %{{.+}} reads(%{{.+}}<1>) writes(%{{.+}}<0>)
// CHECK:         mem.memmove %arg0, %arg0, %arg1 writes(%{{[^,]+}}<0>)
// CHECK:         mem.free @free(
llvm.func @heap(%out: !llvm.ptr, %n: i64, %byte: i8) {
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  "llvm.intr.memset"(%p, %byte, %n) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  "llvm.intr.memcpy"(%out, %p, %n) <{isVolatile = false, arg_attrs = [{llvm.align = 8}, {}, {}]}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memmove"(%out, %out, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// Only what synchronizes touches the static.
// CHECK-LABEL: func @everything_else(
// CHECK-NEXT:    mem.entry [escaped external "*"], [global "a"]
// CHECK:         mem.opaque "llvm.store"(%arg1, %arg0) writes(%{{[^,]+}}<0>) io(
// CHECK:         mem.opaque "llvm.atomicrmw"(%arg0, %arg1) writes(%{{[^,]+}}<0>) io(
// CHECK:         mem.opaque "llvm.intr.memset"(%{{.+}}) writes(%{{[^,]+}}<0>) io(
// CHECK:         mem.opaque "llvm.intr.vastart"(%arg0) writes(%{{[^,]+}}<0>)
// CHECK:         mem.opaque "llvm.load"(%arg0) writes(%{{.+}}<0>, %{{.+}}<1>
// CHECK:         mem.opaque "llvm.cmpxchg"(%{{.+}}) writes(%{{.+}}<0>, %{{.+}}<1>
// CHECK:         mem.opaque "llvm.fence"() writes(%{{.+}}<0>, %{{.+}}<1>
// CHECK:         mem.opaque "llvm.inline_asm"() writes(%{{.+}}<0>, %{{.+}}<1>
// CHECK:         mem.opaque "llvm.call_intrinsic"() writes(%{{.+}}<0>, %{{.+}}<1>
// CHECK:         mem.call (%arg0, %arg1) writes({{.+}}op_bundle_tags = ["tag"]
llvm.func @everything_else(%p: !llvm.ptr, %v: i32, %byte: i8, ...) {
  %a = llvm.mlir.addressof @a : !llvm.ptr
  %x = llvm.load %a : !llvm.ptr -> i32
  llvm.store volatile %v, %p : i32, !llvm.ptr
  %old = llvm.atomicrmw add %p, %v monotonic : !llvm.ptr, i32
  "llvm.intr.memset"(%p, %byte, %v) <{isVolatile = true}> : (!llvm.ptr, i8, i32) -> ()
  llvm.intr.vastart %p : !llvm.ptr
  %y = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i32
  %pair = llvm.cmpxchg weak %p, %v, %y monotonic acquire : !llvm.ptr, i32
  llvm.fence syncscope("singlethread") release
  llvm.inline_asm has_side_effects "nop", "" : () -> ()
  llvm.call_intrinsic "llvm.x86.sse2.mfence"() : () -> ()
  llvm.call %p() ["tag"(%v : i32)] : !llvm.ptr, () -> ()
  llvm.return
}

// The callee touches nothing, but a handler in a caller can see @a.
// CHECK-LABEL: func @a_call_can_be_an_exit(
// CHECK:         %[[A:.+]] = mem.store
// CHECK:         mem.call @may_throw() reads(%[[A]]<0>) io(
llvm.func @a_call_can_be_an_exit(%v: i32) {
  %a = llvm.mlir.addressof @a : !llvm.ptr
  llvm.store %v, %a : i32, !llvm.ptr
  llvm.call @may_throw() : () -> ()
  llvm.return
}

// CHECK-LABEL: func @returns_twice(
// CHECK-NEXT:    mem.entry [stack "returns_twice.0"], [
// CHECK:         mem.call @setjmp(%arg0) writes(%{{.+}}<0>, %{{.+}}<1>)
// CHECK:         mem.call @may_throw() reads(%{{.+}}<0>, %{{.+}}<1>)
llvm.func @returns_twice(%env: !llvm.ptr, %v: i32) {
  %slot = llvm.alloca %v x i32 : (i32) -> !llvm.ptr
  %r = llvm.call @setjmp(%env) : (!llvm.ptr) -> i32
  llvm.store %v, %slot : i32, !llvm.ptr
  llvm.call @may_throw() : () -> ()
  llvm.return
}
