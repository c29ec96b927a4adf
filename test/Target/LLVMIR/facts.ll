; RUN: mem-opt %s | FileCheck %s --check-prefix=MLIR
; RUN: mem-opt %s | sed '/llvm.store/d' | mem-opt --emit-llvm | FileCheck %s

declare ptr @malloc(i64)
declare i32 @save(ptr)

; MLIR-LABEL: llvm.func @marks(
; MLIR:         llvm.load {{.*}}memopt.value_facts
; MLIR:         llvm.call @malloc({{.*}}memopt.nobuiltin
; MLIR:         llvm.call @save({{.*}}memopt.returns_twice
define ptr @marks(ptr %p) {
  %size = load i64, ptr %p, !range !{i64 1, i64 9}
  %a = call ptr @malloc(i64 %size) nobuiltin
  %b = call i32 @save(ptr %a) returns_twice
  ret ptr %a
}

; With a store goes the promise of it, also that of a caller.
; CHECK-LABEL: define internal void @initialize(
; CHECK-NOT:     initializes
; CHECK-NEXT:    ret void
define internal void @initialize(ptr initializes((0, 4)) %p) {
  store i32 0, ptr %p
  ret void
}

; CHECK: define void @caller(ptr %p)
define void @caller(ptr initializes((0, 4)) %p) {
  call void @initialize(ptr %p)
  ret void
}
