// RUN: mem-opt %s --verify-roundtrip | FileCheck %s
// RUN: mem-opt %s --mlir-print-op-generic | mem-opt | FileCheck %s

llvm.func @g(!llvm.ptr) -> i32
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @personality(...) -> i32

// CHECK-LABEL: func @accesses(
llvm.func @accesses(%p: !llvm.ptr, %far: !llvm.ptr<1>, %v: i32, %n: i64, %byte: i8) -> i32 {
  // CHECK: mem.entry [global "a", stack "f.0"], [escaped external "*"], []
  %a0, %b0, %c0, %io = mem.entry [global "a", stack "f.0"], [escaped external "*"], []
  // CHECK: mem.alloca %{{.*}} x f64 writes(%{{.*}}<0>) {alignment = 8 : i64} : i32
  %slot, %a1 = mem.alloca %v x f64 writes(%a0<0>) {alignment = 8} : i32
  // CHECK: mem.lifetime_start %{{.*}} writes(%{{.*}}<0>)
  %a2 = mem.lifetime_start %slot writes(%a1<0>)
  // CHECK: mem.store %{{.*}}, %{{.*}} writes(%{{.*}}<0>, %{{.*}}<1>) : i32, !llvm.ptr<1>
  %a3, %b1 = mem.store %v, %far writes(%a2<0>, %b0<1>) : i32, !llvm.ptr<1>
  // CHECK: mem.memcpy %{{.*}}, %{{.*}}, %{{.*}} reads(%{{.*}}<1>) writes(%{{.*}}<0>) : i64, !llvm.ptr, !llvm.ptr<1>
  %a4 = mem.memcpy %slot, %far, %n reads(%b1<1>) writes(%a3<0>) : i64, !llvm.ptr, !llvm.ptr<1>
  // CHECK: mem.memmove %{{.*}}, %{{.*}}, %{{.*}} writes(%{{.*}}<0>) : i64{{$}}
  %a5 = mem.memmove %slot, %p, %n writes(%a4<0>) : i64
  // CHECK: mem.memset %{{.*}}, %{{.*}}, %{{.*}} writes(%{{.*}}<0>) : i64{{$}}
  %a6 = mem.memset %slot, %byte, %n writes(%a5<0>) : i64
  // CHECK: mem.lifetime_end %{{.*}} writes(%{{.*}}<0>)
  %a7 = mem.lifetime_end %slot writes(%a6<0>)
  // CHECK: mem.load %{{.*}} reads(%{{.*}}<1>) {nontemporal} : i32
  %x = mem.load %p reads(%b1<1>) {nontemporal} : i32
  // CHECK: mem.load %arg0 : i32
  %constant = mem.load %p : i32
  // CHECK: mem.return %{{.*}} reads(%{{.*}}<1>) io(%{{.*}}) : i32
  mem.return %x reads(%b1<1>) io(%io) : i32
}

// CHECK-LABEL: func @calls(
llvm.func @calls(%f: !llvm.ptr, %n: i64, %c: i1) attributes {personality = @personality} {
  %a0, %io0 = mem.entry [heap "calls.0"]
  // CHECK: mem.alloc @malloc(%arg1) writes(%{{.*}}<0>) : (i64) -> !llvm.ptr
  %p, %a1 = mem.alloc @malloc(%n) writes(%a0<0>) : (i64) -> !llvm.ptr
  // CHECK: mem.call @g(%{{.*}}) reads(%{{.*}}<0>) : (!llvm.ptr) -> i32
  %r = mem.call @g(%p) reads(%a1<0>) : (!llvm.ptr) -> i32
  // CHECK: mem.call (%arg0, %{{.*}}) writes(%{{.*}}<0>) io(%{{.*}}) : (!llvm.ptr, i32) -> ()
  %a2, %io1 = mem.call (%f, %r) writes(%a1<0>) io(%io0) : (!llvm.ptr, i32) -> ()
  // CHECK: mem.opaque "llvm.load"(%{{.*}}) writes(%{{.*}}<0>) io(%{{.*}}) <{volatile_}> : (!llvm.ptr) -> i32
  %x, %a3, %io2 = mem.opaque "llvm.load"(%p) writes(%a2<0>) io(%io1) <{volatile_}> : (!llvm.ptr) -> i32
  // CHECK: mem.invoke @g(%{{.*}}) writes(%{{.*}}<0>) io(%{{.*}}) : (!llvm.ptr) -> i32
  // CHECK-NEXT: mem.invoke_br ^bb1(%{{.*}} : !mem.io), ^bb4
  %y, %a4, %io3 = mem.invoke @g(%p) writes(%a3<0>) io(%io2) : (!llvm.ptr) -> i32
  mem.invoke_br ^loop(%io3 : !mem.io), ^pad
^loop(%io4: !mem.io):
  // CHECK: mem.spin
  // CHECK: mem.cond_br %arg2, ^bb1(%{{.*}} : !mem.io), ^bb2
  %io5 = mem.spin %io4
  mem.cond_br %c, ^loop(%io5 : !mem.io), ^release
^release:
  // CHECK: mem.free @free(%{{.*}}) writes(%{{.*}}<0>) : (!llvm.ptr) -> ()
  // CHECK: mem.br ^bb3(%{{.*}} : !mem.state<0>)
  %a5 = mem.free @free(%p) writes(%a4<0>) : (!llvm.ptr) -> ()
  mem.br ^exit(%a5 : !mem.state<0>)
^exit(%a6: !mem.state<0>):
  // CHECK: mem.return reads(%{{.*}}<0>) io(%{{.*}})
  mem.return reads(%a6<0>) io(%io5)
^pad:
  // CHECK: mem.resume %{{.*}} reads(%{{.*}}<0>) io(%{{.*}}) : !llvm.struct<(ptr, i32)>
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  mem.resume %e reads(%a4<0>) io(%io3) : !llvm.struct<(ptr, i32)>
}
