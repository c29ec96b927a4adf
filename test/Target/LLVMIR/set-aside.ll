; RUN: mem-opt %s --mem-optimize --emit-llvm 2> %t.remarks | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; RUN: mem-opt %s --mem-optimize=whole-program=true | mem-opt --emit-llvm | FileCheck %s

; Each comes back as it was.
; RUN: llvm-as %s -o - | llvm-dis -o %t.before
; RUN: mem-opt %s --emit-llvm -o %t.after
; RUN: %compare %t.before %t.after

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@named = internal global i32 0
@in_assembly = internal global i32 0
@private = internal global i32 0
@behind_table = internal global i32 0

; REMARK-DAG: remark: 'table' is left as it is: it uses a kind of constant that MLIR lacks
@table = global [2 x ptr] [ptr no_cfi @callback, ptr @behind_table]
; REMARK-DAG: remark: 'labels' is left as it is: it shares a label's address
@labels = internal constant ptr blockaddress(@jumps, %out)
; REMARK-DAG: remark: 'chosen' is left as it is: it uses an ifunc
@chosen = ifunc void (), ptr @resolver
; REMARK-DAG: remark: 'also_chosen' is left as it is: it uses an ifunc
@also_chosen = alias void (), ptr @chosen
@also_jumps = alias void (), ptr @jumps
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @callback, ptr @table }]

; What is set aside may write all that it names, but nothing else.
; CHECK-LABEL: define i32 @main(
; CHECK:         call void @jumps()
; CHECK-NEXT:    load i32, ptr @named
; CHECK-NEXT:    load i32, ptr @in_assembly
; CHECK-NEXT:    load i32, ptr @behind_table
; CHECK-NOT:     load
; CHECK:         ret i32
define i32 @main() {
  store i32 1, ptr @named, align 4
  store i32 1, ptr @in_assembly, align 4
  store i32 1, ptr @behind_table, align 4
  call void @jumps()
  %a = load i32, ptr @named, align 4
  %b = load i32, ptr @in_assembly, align 4
  %c = load i32, ptr @behind_table, align 4
  %d = load i32, ptr @private, align 4
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %sum = add i32 %ab, %cd
  ret i32 %sum
}

; REMARK-DAG: remark: 'jumps' is left as it is: it uses asm goto
; CHECK-LABEL: define internal void @jumps(
; CHECK-NEXT:    store i32 2, ptr @named
; CHECK-NEXT:    store i32 3, ptr @named
define internal void @jumps() {
  store i32 2, ptr @named, align 4
  store i32 3, ptr @named, align 4
  callbr void asm sideeffect "incl in_assembly(%rip)", "!i"() to label %out [label %out]
out:
  ret void
}

define internal void @callback() {
  ret void
}

; REMARK-DAG: remark: 'resolver' is left as it is: the loader or the code generator may call it
define internal ptr @resolver() {
  ret ptr @callback
}

; REMARK-DAG: remark: 'bundle' is left as it is: it uses an operand bundle
define void @bundle(ptr %f) {
  call void %f() [ "kcfi"(i32 1) ]
  ret void
}

; REMARK-DAG: remark: 'wide' is left as it is: it uses a switch on more than 64 bits
define i32 @wide(i128 %x) {
  switch i128 %x, label %no [ i128 18446744073709551617, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}

; REMARK-DAG: remark: 'unwinds' is left as it is: it uses assembly that may unwind
define void @unwinds() {
  call void asm sideeffect unwind "nop", ""()
  ret void
}

; REMARK-DAG: remark: 'twice' is left as it is: it uses an indirect branch that lists a target twice
define i32 @twice(ptr %to, i32 %x) {
entry:
  indirectbr ptr %to, [label %next, label %next]
next:
  %same = phi i32 [ %x, %entry ], [ %x, %entry ]
  ret i32 %same
}

; No list names this one: it is found by trying.
; REMARK-DAG: remark: 'address' is left as it is: upstream fails on it
define i64 @address(ptr %p) {
  %a = ptrtoaddr ptr %p to i64
  ret i64 %a
}
