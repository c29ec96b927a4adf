// RUN: %front-end %s | mem-opt --mem-simplify-writes --emit-llvm | FileCheck %s
// RUN: %front-end %s | opt -passes='function(loop-simplify,loop(loop-rotate,indvars),instcombine<no-verify-fixpoint>,simplifycfg)' \
// RUN:   | mem-opt --mem-simplify-writes --emit-llvm | FileCheck %s --check-prefixes=CHECK,ROTATED

#include <stdlib.h>
#include <string.h>

void outside(void);
struct pair {
  int key, value;
};

// CHECK-LABEL: @by_loop(
// CHECK-NOT:     memset
// CHECK:         ret void
void by_loop(int *a, int n) {
  memset(a, 0, n * sizeof *a);
  for (int i = 0; i < n; i++)
    a[i] = i;
}

// CHECK-LABEL: @clearing_loop_by_callee(
// ROTATED-NOT:   store i32 77
// CHECK:         ret void
static void count_up(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] = i;
}
void clearing_loop_by_callee(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] = 77;
  count_up(a, n);
}

// CHECK-LABEL: define{{.*}} @not_clearing_loop_by_later_start(
// CHECK:         store i32 77
void not_clearing_loop_by_later_start(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] = 77;
  count_up(a + 1, n - 1);
}

// CHECK-LABEL: @by_loop_that_reads_back(
// CHECK-NOT:     memset
// CHECK:         ret void
void by_loop_that_reads_back(int *a) {
  memset(a, 0, 100 * sizeof *a);
  a[0] = 1;
  for (int i = 1; i < 100; i++)
    a[i] = a[i - 1] * 3;
}

// CHECK-LABEL: @by_falling_loop(
// CHECK-NOT:     memset
// CHECK:         ret void
void by_falling_loop(int *a) {
  memset(a, 0, 100 * sizeof *a);
  for (int i = 99; i >= 0; i--)
    a[i] = i;
}

// CHECK-LABEL: @by_fields_on_two_paths(
// CHECK-NOT:     memset
// CHECK:         ret void
void by_fields_on_two_paths(struct pair *a, int n, int c) {
  memset(a, 0, n * sizeof *a);
  for (int i = 0; i < n; i++) {
    a[i].value = i;
    if (i < c)
      a[i].key = 1;
    else
      a[i] = (struct pair){c, c};
  }
}

// CHECK-LABEL: @by_nest(
// CHECK-NOT:     memset
// CHECK:         ret void
void by_nest(int (*a)[40]) {
  memset(a, 0, 30 * sizeof *a);
  for (int i = 0; i < 30; i++)
    for (int j = 0; j < 40; j++)
      a[i][j] = i ^ j;
}

// CHECK-LABEL: @by_pointer_loop(
// CHECK-NOT:     memset
// CHECK:         ret void
void by_pointer_loop(int *a) {
  memset(a, 0, 100 * sizeof *a);
  for (int *p = a; p != a + 100; p++)
    *p = 5;
}

static void set_all(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] = i;
}
// CHECK-LABEL: @by_callee(
// CHECK-NOT:     memset
// CHECK:         ret void
void by_callee(int *a, int n) {
  memset(a, 0, n * sizeof *a);
  set_all(a, n);
}

// CHECK-LABEL: @by_two_callees(
// CHECK-NOT:     memset
// CHECK:         ret void
void by_two_callees(int *a) {
  memset(a, 0, 100 * sizeof *a);
  set_all(a + 60, 40);
  set_all(a, 60);
}

// CHECK-LABEL: @loop_by_loop(
// CHECK-NOT:     store i32 -7
// CHECK:         ret void
void loop_by_loop(int *a) {
  for (int i = 0; i < 100; i++)
    a[i] = -7;
  set_all(a, 100);
}

static void release(void *p) {
  if (p)
    free(p);
}
// CHECK-LABEL: @loop_by_free(
// CHECK-NOT:     store
// CHECK:         ret void
void loop_by_free(struct pair *a, int n) {
  for (int i = 0; i < n; i++)
    a[i].key = -1;
  release(a);
}

// CHECK-LABEL: @not_one_short(
// CHECK:         memset
void not_one_short(int *a, int n) {
  memset(a, 0, (n + 1L) * sizeof *a);
  set_all(a, n);
}

// CHECK-LABEL: @not_with_gaps(
// CHECK:         memset
void not_with_gaps(struct pair *a, int n) {
  memset(a, 0, n * sizeof *a);
  for (int i = 0; i < n; i++)
    a[i].key = i;
}

// CHECK-LABEL: @not_with_break(
// CHECK:         memset
void not_with_break(int *a, int n, int c) {
  memset(a, 0, n * sizeof *a);
  for (int i = 0; i < n && i * i != c; i++)
    a[i] = i;
}

// CHECK-LABEL: @not_read_ahead(
// CHECK:         memset
void not_read_ahead(int *a) {
  memset(a, 0, 100 * sizeof *a);
  for (int i = 0; i < 100; i++)
    a[i] = a[99 - i] + 1;
}

// CHECK-LABEL: @not_read_by_alias(
// CHECK:         memset
void not_read_by_alias(int *a, const int *b, int n) {
  memset(a, 0, n * sizeof *a);
  for (int i = 0; i < n; i++)
    a[i] = b[i];
}

// CHECK-LABEL: @not_seen_outside(
// CHECK:         memset
void not_seen_outside(int *a, int n) {
  memset(a, 0, n * sizeof *a);
  outside();
  set_all(a, n);
}

static void copy_first(int *restrict to, const int *from) { *to = *from; }
// CHECK-LABEL: @not_read_beside_restrict(
// CHECK:         memset
void not_read_beside_restrict(int *a) {
  memset(a, 0, 100 * sizeof *a);
  copy_first(a, a + 50);
  set_all(a + 1, 99);
}

// CHECK-LABEL: @not_other_object_freed(
// CHECK:         store
void not_other_object_freed(int *a, int *b, int n) {
  for (int i = 0; i < n; i++)
    a[i] = -1;
  free(b);
}
