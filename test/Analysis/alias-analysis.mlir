// RUN: memopt-test-alias-analysis %s | FileCheck %s
// RUN: mem-opt %s --convert-llvm-to-mem -o %t.mlir
// RUN: memopt-test-alias-analysis %t.mlir alone | FileCheck %s

// CHECK:      "a" "a": MustAlias
// CHECK-NEXT: "a" "unknown": NoAlias
// CHECK-NEXT: "a" "loaded": MayAlias
// CHECK:      "set" "a": Mod{{$}}
// CHECK-NEXT: "set" "unknown": Ref{{$}}
// CHECK:      "get" "a": NoModRef

llvm.mlir.global internal @a(0 : i32) : i32
llvm.mlir.global internal @holder() : !llvm.ptr {
  %a = llvm.mlir.addressof @a : !llvm.ptr
  llvm.return %a : !llvm.ptr
}

llvm.func internal @set(%p: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.store %zero, %p : i32, !llvm.ptr
  llvm.return
}

llvm.func @f(%argument: !llvm.ptr) {
  %a = llvm.mlir.addressof @a {name = "a"} : !llvm.ptr
  %holder = llvm.mlir.addressof @holder : !llvm.ptr
  %unknown = llvm.load %argument {name = "unknown"} : !llvm.ptr -> !llvm.ptr
  %loaded = llvm.load %holder {name = "loaded"} : !llvm.ptr -> !llvm.ptr
  llvm.call @set(%loaded) {name = "set"} : (!llvm.ptr) -> ()
  %x = llvm.load %unknown {name = "get"} : !llvm.ptr -> i32
  llvm.return
}
