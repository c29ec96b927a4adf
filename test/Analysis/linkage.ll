; Facts come only from a body that the call is sure to run.
; RUN: mem-opt %s --mem-print-mod-ref -o /dev/null | FileCheck %s --check-prefixes=CHECK,PART
; RUN: mem-opt %s --mem-print-mod-ref=whole-program -o /dev/null | FileCheck %s --check-prefixes=CHECK,WHOLE

; CHECK-LABEL: function @main
; CHECK-NEXT:    call @local: reads {} writes {}
; CHECK-NEXT:    call @preemptible: reads {escaped external "shared"}
; PART-NEXT:     call @odr: reads {escaped external "shared"}
; WHOLE-NEXT:    call @odr: reads {} writes {}
; CHECK-NEXT:    call @any: reads {escaped external "shared"}
; CHECK-NEXT:    call @copy: reads {escaped external "shared"}
; CHECK-NEXT:    call @strlen: reads {escaped external "shared"}
; CHECK-NEXT:    call @strcmp: reads {escaped external "shared"}
define dso_local void @main(ptr %p) {
  call void @local()
  call void @preemptible()
  call void @odr()
  call void @any()
  call void @copy()
  call i64 @strlen(i32 1)
  call i32 @strcmp(ptr %p, ptr %p)
  ret void
}

define dso_local void @local() { ret void }
define void @preemptible() { ret void }
define linkonce_odr dso_local void @odr() { ret void }
define linkonce dso_local void @any() { ret void }
define available_externally dso_local void @copy() { ret void }
; Not the library's functions: one has another type, and one says so.
declare i64 @strlen(i32)
declare i32 @strcmp(ptr, ptr) nobuiltin

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
