// RUN: %front-end %s | opt -passes='loop(loop-rotate),simplifycfg' | mem-opt --convert-llvm-to-mem --mem-promote-locations --convert-mem-to-llvm --emit-llvm | FileCheck %s

// The first phi of each function starts its loop, and the branch with
// !llvm.loop ends it.

#include <stdatomic.h>

void outside(void);
int exported;

// CHECK-LABEL: @sum(
// CHECK:         load i32, ptr %0
// CHECK:         phi
// CHECK-NOT:     {{load|store}} i32
// CHECK:         !llvm.loop
// CHECK-NOT:     br
// CHECK:         store i32 %{{.+}}, ptr %0
void sum(int *total, short *v) {
  for (int i = 0; i < 8; i++)
    *total += v[i];
}

// CHECK-LABEL: @only_stored(
// CHECK-NOT:     {{load|store}} i32
// CHECK:         !llvm.loop
// CHECK:         store i32 %{{.+}}, ptr %0
void only_stored(int *last, short *v) {
  for (int i = 0; i < 8; i++)
    *last = v[i];
}

// CHECK-LABEL: @conditional_store(
// CHECK:         load i32, ptr %0
// CHECK:         phi i1 {{.*}}[ false,
// CHECK-NOT:     {{load|store}} i32
// CHECK:         %[[DIRTY:.+]] = phi i1 {{.*}}[ true,
// CHECK:         !llvm.loop
// CHECK:         br i1 %[[DIRTY]]
// CHECK:         store i32 %{{.+}}, ptr %0
void conditional_store(int *best, short *v) {
  for (int i = 0; i < 8; i++)
    if (v[i] > *best)
      *best = v[i];
}

// CHECK-LABEL: @round_cold_call(
// CHECK:         load i32, ptr @exported
// CHECK:         phi
// CHECK-NOT:     {{load|store}} i32
// CHECK:         store i32 %{{.+}}, ptr @exported
// CHECK-NEXT:    call void @outside
// CHECK-NEXT:    load i32, ptr @exported
// CHECK-NOT:     {{load|store}} i32
// CHECK:         !llvm.loop
void round_cold_call(short *v) {
  for (int i = 0; i < 8; i++) {
    exported += i;
    if (v[i] == 7)
      if (v[i + 1] == 9)
        outside();
  }
}

// CHECK-LABEL: @not_round_hot_call(
// CHECK-NOT:     load
// CHECK:         phi
// CHECK:         load i32, ptr @exported
void not_round_hot_call(void) {
  for (int i = 0; i < 8; i++) {
    exported += i;
    outside();
  }
}

// In the last iteration, the call may free it.
// CHECK-LABEL: @not_reload_that_may_trap(
// CHECK-NOT:     load
// CHECK:         phi
// CHECK:         load i32, ptr %0
void not_reload_that_may_trap(int *total, short *v) {
  for (int i = 0; i < 8; i++) {
    *total += i;
    if (v[i] == 7)
      if (v[i + 1] == 9)
        outside();
  }
}

// CHECK-LABEL: @not_first_load_that_may_trap(
// CHECK-NOT:     load
// CHECK:         phi
// CHECK:         load i32, ptr %0
void not_first_load_that_may_trap(int *total, short *v) {
  for (int i = 0; i < 8; i++)
    if (v[i])
      *total += i;
}

// CHECK-LABEL: @not_may_alias(
// CHECK:         phi
// CHECK:         store i32
// CHECK:         !llvm.loop
// CHECK-NOT:     store
// CHECK:         ret void
void not_may_alias(int *total, int *v) {
  for (int i = 0; i < 8; i++)
    *total += v[i];
}

// CHECK-LABEL: @not_past_release(
// CHECK:         phi
// CHECK:         store i32 %{{.+}}, ptr @exported
// CHECK:         store atomic
void not_past_release(atomic_long *flag) {
  for (int i = 0; i < 8; i++) {
    exported = i;
    atomic_store_explicit(flag, i, memory_order_release);
  }
}

// CHECK-LABEL: @not_overlapping_types(
// CHECK:         phi
// CHECK:         store i64
// CHECK:         store i8
// CHECK:         !llvm.loop
void not_overlapping_types(long *p) {
  for (int i = 0; i < 8; i++) {
    *p += i;
    ((char *)p)[1] = i;
  }
}

// CHECK-LABEL: @inner_after_outer(
// CHECK:         phi
// CHECK:         load i32
// CHECK:         phi
// CHECK-NOT:     {{load|store}} {{i32|i64}}
// CHECK:         !llvm.loop
// CHECK:         store i32
// CHECK-NOT:     store i64
// CHECK:         !llvm.loop
// CHECK:         store i64
void inner_after_outer(int *rows, long *restrict all, short *v) {
  for (long i = 0; i < 8; i++)
    for (long j = 0; j < 8; j++) {
      rows[i] += v[j];
      *all = j;
    }
}

// The last store to `reused` may be to the storage of `total`.
// CHECK-LABEL: @not_past_another_type(
// CHECK:         phi
// CHECK:         store i64
// CHECK:         store float
// CHECK:         !llvm.loop
void not_past_another_type(long *total, float *reused) {
  for (long i = 0; i < 8; i++) {
    *total += i;
    reused[i] = 1;
  }
}
