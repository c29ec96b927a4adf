; All of this comes back, in one process and through MLIR's text and bytecode.
; RUN: llvm-as %s -o - | llvm-dis -o %t.before
; RUN: mem-opt %s --emit-llvm -o %t.after 2>&1 | count 0
; RUN: %compare %t.before %t.after
; RUN: mem-opt %s --convert-llvm-to-mem --mlir-print-debuginfo \
; RUN:   | mem-opt --convert-mem-to-llvm --emit-llvm -o %t.after
; RUN: %compare %t.before %t.after
; RUN: mem-opt %s --emit-bytecode | mem-opt --emit-llvm -o %t.after
; RUN: %compare %t.before %t.after

; The comparison does see a loss.
; RUN: sed 's/, !nonnull ![0-9]*//' %t.after > %t.lossy
; RUN: not %compare %t.before %t.lossy | FileCheck %s
; CHECK: - 1 @loads {{.*}} !nonnull

source_filename = "original.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

module asm ".globl marker"

%pair = type { i32, ptr }
$shared = comdat any

@tls = thread_local(initialexec) global i32 0
@local_tls = internal thread_local(localexec) global i32 1
@unchecked = global i32 0, no_sanitize_address, no_sanitize_hwaddress
@far = global i32 0, code_model "large", partition "part"
@in_section = global i32 0, section "data", !associated !{ptr @far}, !type !{i64 0, !"kind"}
@exact = global x86_fp80 0xK3FFF8CCCCCCCCCCCCCCD
@zeros = global [2 x double] [double -0.0, double -0.0]
@shared = linkonce_odr global %pair { i32 1, ptr @far }, comdat
@labels = internal constant [2 x ptr] [ptr blockaddress(@jumps, %one), ptr blockaddress(@jumps, %two)]
@0 = private constant [2 x i8] c"a\00"
@llvm.used = appending global [1 x ptr] [ptr @far], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
@1 = alias i32, ptr @far

declare ptr @allocate(i64)
declare i32 @save(ptr) returns_twice
declare void @fill(ptr sret(%pair), ptr)
declare %pair @make(float)
declare i32 @personality(...)
declare i64 @length(ptr) memory(argmem: read)

define void @start() sanitize_address nobuiltin !kcfi_type !{i32 7} !prof !{!"function_entry_count", i64 3} {
  ret void
}

define void @parameters(ptr dead_on_unwind writable initializes((0, 4)) %p, ptr captures(address) %q) {
  store i32 0, ptr %p, align 4, !nosanitize !{}
  ret void
}

define ptr @loads(ptr %p) {
  %a = load i8, ptr %p, align 1, !range !{i8 0, i8 2}, !noundef !{}
  %b = load ptr, ptr %p, align 8, !nonnull !{}, !align !{i64 8}, !dereferenceable !{i64 4}
  %c = load i32, ptr %p, align 4, !tbaa !0, !custom !{!"note"}
  %d = load i32, ptr %p, align 4, !tbaa !3
  ret ptr %b
}

define void @calls(ptr %p, ptr %q) personality ptr @personality {
  %a = call ptr @allocate(i64 4) builtin allocsize(0) cold
  %b = call ptr @allocate(i64 4) nobuiltin "key"="value"
  %c = call i32 @save(ptr %p) returns_twice
  %d = call i64 @length(ptr %p)
  %e = call %pair @make(float nofpclass(nan) 1.0)
  call void @fill(ptr dead_on_unwind writable sret(%pair) %p, ptr captures(address) %q)
  tail call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 4, i1 false), !tbaa.struct !{i64 0, i64 4, !0}
  call void asm sideeffect "nop", ""() nounwind, !srcloc !{i64 9}
  call void %p(), !prof !{!"VP", i32 0, i64 5, i64 1, i64 5}
  invoke void %q() noreturn to label %done unwind label %pad
done:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

define float @flags(i32 %a, i32 %b, double %x) {
entry:
  %less = icmp samesign ult i32 %a, %b
  %narrow = fptrunc nnan double %x to float
  br i1 %less, label %loop, label %exit, !prof !{!"branch_weights", !"expected", i32 2000, i32 1}
loop:
  %sum = phi nsz float [ %narrow, %entry ], [ %next, %loop ]
  %next = fadd fast float %sum, %sum
  br i1 %less, label %loop, label %exit, !llvm.loop !5
exit:
  %chosen = select i1 %less, float %narrow, float 0.0, !unpredictable !{}
  ret float %chosen
}

define void @constants(ptr %p) {
  store <2 x double> splat (double -0.0), ptr %p, align 8
  store [2 x float] [float -0.0, float -0.0], ptr %p, align 8
  store { double } { double -0.0 }, ptr %p, align 8
  store <3 x i1> <i1 true, i1 false, i1 true>, ptr %p, align 8
  store float 0x7FF0000240000000, ptr %p, align 8
  store i128 18446744073709551617, ptr %p, align 8
  ret void
}

define i32 @jumps(ptr %to) {
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}

!llvm.module.flags = !{!7}
!custom = !{!7}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
; Upstream would make another node of a type that has no offset.
!3 = !{!4, !4, i64 0}
!4 = !{!"short form", !2}
!5 = distinct !{!5, !{!"llvm.loop.mustprogress"}, !{!"a.property.that.mlir.lacks", i32 3}}
!7 = !{i32 5, !"list", !{!"a", !"b"}}
