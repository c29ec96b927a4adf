// RUN: mem-opt %s --mem-simplify-objects | FileCheck %s
// RUN: mem-opt %s --mem-optimize | FileCheck %s

llvm.mlir.global @calls(0 : i32) : i32
llvm.func @count() {
  %calls = llvm.mlir.addressof @calls : !llvm.ptr
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.store volatile %one, %calls : i32, !llvm.ptr
  llvm.return
}

llvm.func @a(%v: i32) -> i32 {
  llvm.call @count() : () -> ()
  llvm.return %v : i32
}
llvm.func @b(%v: i32) -> i32 {
  llvm.call @count() : () -> ()
  llvm.return %v : i32
}
llvm.func @c(%v: i32) -> i32 {
  llvm.call @count() : () -> ()
  llvm.return %v : i32
}
llvm.func @wide(%v: i64) -> i32 {
  llvm.call @count() : () -> ()
  llvm.unreachable
}
llvm.func fastcc @fast(%v: i32) -> i32 {
  llvm.call @count() : () -> ()
  llvm.return %v : i32
}
llvm.func @personality(...) -> i32

// CHECK-LABEL: func @one_target(
// CHECK:         llvm.call @a(%arg1)
llvm.func @one_target(%c: i1, %v: i32) -> i32 {
  %a = llvm.mlir.addressof @a : !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %f = llvm.select %c, %a, %null : i1, !llvm.ptr
  %r = llvm.call %f(%v) : !llvm.ptr, (i32) -> i32
  llvm.return %r : i32
}

// CHECK-LABEL: func @two_targets(
// CHECK:         llvm.icmp "eq"
// CHECK:         llvm.call @a(%arg1)
// CHECK:         llvm.call @b(%arg1)
llvm.func @two_targets(%c: i1, %v: i32) -> i32 {
  %a = llvm.mlir.addressof @a : !llvm.ptr
  %b = llvm.mlir.addressof @b : !llvm.ptr
  %f = llvm.select %c, %a, %b : i1, !llvm.ptr
  %r = llvm.call %f(%v) : !llvm.ptr, (i32) -> i32
  llvm.return %r : i32
}

// CHECK-LABEL: func @invoke(
// CHECK:         llvm.invoke @a(%arg1) to {{.*}} unwind ^[[PAD:bb[0-9]+]](%arg1 : i32)
// CHECK:         llvm.invoke @b(%arg1) to {{.*}} unwind ^[[PAD]](%arg1 : i32)
llvm.func @invoke(%c: i1, %v: i32, %w: i32) -> i32 attributes {personality = @personality} {
  %a = llvm.mlir.addressof @a : !llvm.ptr
  %b = llvm.mlir.addressof @b : !llvm.ptr
  %f = llvm.select %c, %a, %b : i1, !llvm.ptr
  %r = llvm.invoke %f(%v) to ^next unwind ^pad(%v : i32) : !llvm.ptr, (i32) -> i32
^next:
  %s = llvm.invoke @c(%r) to ^done unwind ^pad(%w : i32) : (i32) -> i32
^done:
  llvm.return %s : i32
^pad(%x: i32):
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.return %x : i32
}

// CHECK-LABEL: func @in_region(
// CHECK:         scf.if %arg0
// CHECK:           scf.if
// CHECK-NEXT:        llvm.call @a
// CHECK:           else
// CHECK-NEXT:        llvm.call @b
llvm.func @in_region(%c: i1, %d: i1, %v: i32) {
  %a = llvm.mlir.addressof @a : !llvm.ptr
  %b = llvm.mlir.addressof @b : !llvm.ptr
  %f = llvm.select %d, %a, %b : i1, !llvm.ptr
  scf.if %c {
    %r = llvm.call %f(%v) : !llvm.ptr, (i32) -> i32
  }
  llvm.return
}

// CHECK-LABEL: func @not_direct(
// CHECK-COUNT-4: llvm.call %
llvm.func @not_direct(%c: i1, %v: i32, %unknown: !llvm.ptr) {
  %a = llvm.mlir.addressof @a : !llvm.ptr
  %b = llvm.mlir.addressof @b : !llvm.ptr
  %third = llvm.mlir.addressof @c : !llvm.ptr
  %two = llvm.select %c, %a, %b : i1, !llvm.ptr
  %three = llvm.select %c, %two, %third : i1, !llvm.ptr
  %0 = llvm.call %three(%v) : !llvm.ptr, (i32) -> i32
  %open = llvm.select %c, %a, %unknown : i1, !llvm.ptr
  %1 = llvm.call %open(%v) : !llvm.ptr, (i32) -> i32
  %wide = llvm.mlir.addressof @wide : !llvm.ptr
  %2 = llvm.call %wide(%v) : !llvm.ptr, (i32) -> i32
  %fast = llvm.mlir.addressof @fast : !llvm.ptr
  %3 = llvm.call %fast(%v) : !llvm.ptr, (i32) -> i32
  llvm.return
}

llvm.func @needs_avx() attributes {target_features = #llvm.target_features<["+avx2"]>} {
  llvm.call @count() : () -> ()
  llvm.return
}
llvm.func @must_inline() attributes {always_inline} {
  llvm.call @count() : () -> ()
  llvm.return
}
llvm.func @forbidden() attributes {passthrough = [["dontcall-error", "no"]]} {
  llvm.call @count() : () -> ()
  llvm.return
}
llvm.func @declared()
llvm.func @synchronizes() {
  llvm.fence release
  llvm.return
}

// LLVM would fail on a direct call of each of these.
// CHECK-LABEL: func @not_shown_to_llvm(
// CHECK-COUNT-5: llvm.call %
llvm.func @not_shown_to_llvm() {
  %0 = llvm.mlir.addressof @needs_avx : !llvm.ptr
  llvm.call %0() : !llvm.ptr, () -> ()
  %1 = llvm.mlir.addressof @must_inline : !llvm.ptr
  llvm.call %1() : !llvm.ptr, () -> ()
  %2 = llvm.mlir.addressof @forbidden : !llvm.ptr
  llvm.call %2() : !llvm.ptr, () -> ()
  %3 = llvm.mlir.addressof @declared : !llvm.ptr
  llvm.call %3() : !llvm.ptr, () -> ()
  %4 = llvm.mlir.addressof @synchronizes : !llvm.ptr
  llvm.call %4() : !llvm.ptr, () -> ()
  llvm.return
}
