; Inside LLVM's pipeline, the trip through MLIR keeps the order of blocks, of
; phis and of uses, since later passes break their ties by it. The dead
; instruction makes the body change, so that it is exported.
; RUN: opt %s -S -preserve-ll-uselistorder -o %t.before
; RUN: opt %s -S -preserve-ll-uselistorder -o %t.after \
; RUN:   -load-pass-plugin %build/lib/libMemOptPasses.so -passes=mem-optimize
; RUN: sed -n '/^define/,/^}/p' %t.before | grep -v dead > %t.expected
; RUN: sed -n '/^define/,/^}/p' %t.after | diff %t.expected -

declare void @outside(i32)

define i32 @reordered(i32 %0, i32 %1) {
  %dead = add i32 1, 2
  br label %7

3:
  %4 = phi i32 [ 5, %11 ], [ %8, %7 ], [ %8, %7 ]
  ret i32 %4

5:
  %6 = add i32 %8, %1
  call void @outside(i32 %6)
  br label %7

7:
  %8 = phi i32 [ %0, %2 ], [ %6, %5 ]
  %9 = add i32 %8, %1
  %10 = mul i32 %9, %8
  switch i32 %10, label %5 [
    i32 1, label %3
    i32 2, label %11
    i32 3, label %3
  ]

11:
  call void @outside(i32 %8)
  br label %3

  uselistorder i32 %8, { 2, 0, 1, 5, 3, 4 }
}
