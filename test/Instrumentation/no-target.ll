; LLVM IR that names no target is taken to be for this machine.
; RUN: mem-opt %s --mem-instrument --emit-llvm -o %t.ll
; RUN: clang -w %t.ll -o %t && not --crash %t 2>&1 | FileCheck %s

; CHECK: error: mem-instrument: the store in 'main' writes global "limit"
@limit = internal constant i32 1

define i32 @main() {
  store i32 2, ptr @limit
  ret i32 0
}
