; Inside LLVM's pipeline, a function that no pass changes keeps its body. An
; exported body has lost the names of its values, which tells the two apart.
; RUN: opt %s -S -load-pass-plugin %build/lib/libMemOptPasses.so -passes=mem-optimize \
; RUN:   | FileCheck %s

declare void @outside(i32)
@seven = internal global i32 7

; CHECK-LABEL: define i32 @unchanged(
; CHECK:         %kept = load i32, ptr %p
define i32 @unchanged(ptr %p, i1 %c) {
entry:
  %kept = load i32, ptr %p
  br i1 %c, label %call, label %join
call:
  call void @outside(i32 %kept)
  store i32 1, ptr %p
  br label %join
join:
  %either = phi i32 [ 1, %entry ], [ %kept, %call ]
  ret i32 %either
}

; Only an operand changes, and a load goes.
; CHECK-LABEL: define void @folded(
; CHECK-NEXT:    call void @outside(i32 7)
define void @folded() {
  %known = load i32, ptr @seven
  call void @outside(i32 %known)
  ret void
}

; What is found about the function itself arrives without its body.
; CHECK-LABEL: define internal i32 @apart(ptr noalias %from, ptr noalias %to)
; CHECK-NEXT:    %copied = load
define internal i32 @apart(ptr %from, ptr %to) {
  %copied = load i32, ptr %from
  store i32 %copied, ptr %to
  ret i32 %copied
}
define i32 @caller(i32 %x) {
  %from = alloca i32
  %to = alloca i32
  store i32 %x, ptr %from
  call i32 @apart(ptr %from, ptr %to)
  %result = load i32, ptr %to
  ret i32 %result
}

; Only the attributes of its accesses change.
; CHECK-LABEL: define void @scoped(
; CHECK:         store {{.*}} !{{alias.scope|noalias}}
@table = internal global [100 x i32] zeroinitializer
define void @scoped(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %p, i64 %i
  %to = getelementptr inbounds i32, ptr @table, i64 %i
  %x = load i32, ptr %from
  %y = load i32, ptr %to
  %sum = add i32 %x, %y
  store i32 %sum, ptr %to
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define i32 @entry(i64 %i) {
  %at = getelementptr inbounds i32, ptr @table, i64 %i
  %x = load i32, ptr %at
  ret i32 %x
}

; The analyses have not seen the block that cannot be reached.
; CHECK-LABEL: define void @partly_seen(
; CHECK-NOT:     @seven
define void @partly_seen() {
  ret void
never:
  store i32 8, ptr @seven
  ret void
}
