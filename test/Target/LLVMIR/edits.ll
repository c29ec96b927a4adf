; What changes in MLIR wins over the remainder, which still supplies the rest.
; RUN: mem-opt %s -o %t.mlir
; RUN: sed -e 's/external thread_local @tls(1 : i32)/internal thread_local @tls(2 : i32)/' \
; RUN:   -e 's/no_inline/always_inline/' -e 's/@old_name/@new_name/' -e '/@unused/d' %t.mlir \
; RUN:   | mem-opt --emit-llvm | FileCheck %s --implicit-check-not=unused --implicit-check-not=old_name

; CHECK: @tls = internal thread_local(initialexec) global i32 2
@tls = thread_local(initialexec) global i32 1
@unused = global i32 0

%pair = type { i32, i32 }

; CHECK: define %pair @f(ptr writable %{{.*}}) [[ATTRIBUTES:#[0-9]+]]
; CHECK:   call %pair @new_name()
define %pair @f(ptr writable %p) noinline {
  %a = call %pair @old_name()
  ret %pair %a
}

; CHECK: define %pair @new_name()
define %pair @old_name() {
  ret %pair zeroinitializer
}
; CHECK: attributes [[ATTRIBUTES]] = { alwaysinline }

; RUN: mem-opt %s --mlir-elide-resource-strings-if-larger=0 | not mem-opt --emit-llvm 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MISSING
; MISSING: error: cannot read 'memopt.remainder', {{.*}}: its resource is missing

; RUN: sed 's/0x040000004243C0DE/0x0400000000000000/' %t.mlir | not mem-opt --emit-llvm 2>&1 \
; RUN:   | FileCheck %s --check-prefix=DAMAGED
; DAMAGED: error: cannot read 'memopt.remainder'
