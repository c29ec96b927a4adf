; RUN: mem-opt %s --mem-simplify-writes --emit-llvm | FileCheck %s

; The edge from B to H closes an irreducible cycle, though H heads a loop too.
; CHECK-LABEL: @not_in_irreducible_cycle(
; CHECK:         store i32
; CHECK-NEXT:    add i64
@tick = global i32 0
@seq = global i64 0
define i32 @not_in_irreducible_cycle(i1 %c) noinline {
entry:
  %a = alloca [64 x i32]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 256, i1 false)
  br i1 %c, label %B, label %H
H:
  %t = load volatile i32, ptr @tick
  %z = icmp ne i32 %t, 0
  br i1 %z, label %H, label %B
B:
  %i = load volatile i64, ptr @seq
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  %q = getelementptr inbounds i8, ptr %p, i64 4
  store i32 %w, ptr %q
  %n = add i64 %i, 1
  store volatile i64 %n, ptr @seq
  %more = icmp slt i64 %i, 5
  br i1 %more, label %H, label %out
out:
  ret i32 %w
}

; A loop that counts up to a limit ends, even without `mustprogress`.
; CHECK-LABEL: @by_loop_without_promise(
; CHECK-NOT:     memset
; CHECK:         ret void
define void @by_loop_without_promise(ptr %p) {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 400, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %at
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %end, label %loop
end:
  ret void
}

; Another thread may read the zeros while this one spins.
; CHECK-LABEL: @not_before_endless_loop(
; CHECK:         memset
; CHECK:         br label
define void @not_before_endless_loop(ptr %p, i1 %forever) {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  br label %loop
loop:
  br i1 %forever, label %loop, label %end
end:
  store i64 1, ptr %p
  ret void
}
