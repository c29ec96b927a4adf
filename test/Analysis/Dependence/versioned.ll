; LLVM gives a loop scopes behind a run-time test of its pointers. They hold for one run of that
; loop. Here the test has been folded, and each row is made from the one before it.
; RUN: mem-opt %s --mem-print-loops -o /dev/null | FileCheck %s
; RUN: sed s/LVerDomain/LVDomain/ %s | mem-opt --mem-print-loops -o /dev/null | FileCheck %s
; RUN: sed s/LVerDomain/MemCopyDomain/ %s | mem-opt --mem-print-loops -o /dev/null | FileCheck %s
; RUN: sed s/LVerDomain/mine/ %s | mem-opt --mem-print-loops -o /dev/null | FileCheck %s --check-prefix=OTHER

; CHECK:      loop over {{.*}}: dependent
; CHECK-NEXT:   flow dependence
; CHECK:      loop over {{.*}}: independent
; OTHER-COUNT-2: loop over {{.*}}: independent
define void @rows(ptr %a) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %below, %next ]
  %below = add nuw nsw i64 %i, 1
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %right, %inner ]
  %from = getelementptr inbounds [64 x i32], ptr %a, i64 %i, i64 %j
  %to = getelementptr inbounds [64 x i32], ptr %a, i64 %below, i64 %j
  %x = load i32, ptr %from, !alias.scope !0
  store i32 %x, ptr %to, !noalias !0
  %right = add nuw nsw i64 %j, 1
  %more = icmp slt i64 %right, 64
  br i1 %more, label %inner, label %next
next:
  %again = icmp slt i64 %below, 100
  br i1 %again, label %outer, label %done
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2, !"LVerDomain"}
