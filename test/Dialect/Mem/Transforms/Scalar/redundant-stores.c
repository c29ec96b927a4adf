// RUN: %front-end %s | mem-opt --convert-llvm-to-mem --mem-eliminate-redundant-stores --convert-mem-to-llvm --emit-llvm | FileCheck %s

#include <string.h>

void outside(void);
static int mine, other;
static void set_other(void) { other++; }

// CHECK-LABEL: @restored_after_call(
// CHECK-NOT:     store
// CHECK:         ret void
void restored_after_call(int c) {
  int saved = mine;
  if (c)
    set_other();
  mine = saved;
}

// CHECK-LABEL: @stored_on_each_path(
// CHECK-COUNT-2: store i32 7
// CHECK-NOT:     store i32 7
// CHECK:         ret void
void stored_on_each_path(int *p, int c) {
  if (c)
    p[0] = 7, p[1] = 1;
  else
    p[0] = 7;
  p[0] = 7;
}

// CHECK-LABEL: @zero_after_fill(
// CHECK-NOT:     store
// CHECK:         ret void
void zero_after_fill(long *p) {
  memset(p, 0, 64);
  p[3] = 0;
}

// CHECK-LABEL: @not_after_unknown_call(
// CHECK:         store
void not_after_unknown_call(int *p) {
  int saved = *p;
  outside();
  *p = saved;
}

// CHECK-LABEL: @not_known_on_one_path(
// CHECK-COUNT-2: store i32 7
void not_known_on_one_path(int *p, int c) {
  if (c)
    *p = 7;
  *p = 7;
}

// The float may have taken the place of the int.
// CHECK-LABEL: @not_after_other_type(
// CHECK:         store float
// CHECK:         store i32
void not_after_other_type(int *p, float *q) {
  int saved = *p;
  *q = 1;
  *p = saved;
}

// CHECK-LABEL: @not_negative_zero(
// CHECK:         store double -0
void not_negative_zero(double *p) {
  memset(p, 0, 64);
  p[3] = -0.0;
}

// CHECK-LABEL: @not_value_of_last_iteration(
// CHECK:         call i32 @next
// CHECK:         store
static int next(void) { return ++other; }
void not_value_of_last_iteration(int n) {
  for (int i = 0; i < n; i++)
    mine = next();
}

// CHECK-LABEL: @not_volatile(
// CHECK:         store volatile
void not_volatile(volatile int *p) { *p = *p; }
