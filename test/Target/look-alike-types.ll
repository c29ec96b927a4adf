; Types whose names differ only in a number keep their parts apart, also where
; only a function's body names one.
; RUN: mem-opt %s --emit-llvm | FileCheck %s

%pair.45 = type <{ %iterator, i8 }>
%iterator = type { ptr, i64 }
%iterator.12 = type { ptr, i64 }
%pair.16 = type <{ %iterator.18, i8 }>
%iterator.18 = type { ptr, i64 }

define void @first(ptr %callee) {
  call void %callee(ptr sret(%pair.45) null)
  %slot = alloca %iterator.12
  ret void
}

declare void @second(ptr sret(%pair.16))
declare void @third(ptr sret(%pair.45))

; CHECK: getelementptr
define ptr @last(ptr %p) {
  %part = getelementptr %pair.45, ptr %p, i32 1, i32 0
  ret ptr %part
}
