// RUN: %front-end %s | mem-opt --convert-llvm-to-mem --mem-eliminate-dead-stores --convert-mem-to-llvm --emit-llvm | FileCheck %s

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

void outside(int *);
static int mine, other;
static int get_mine(void) { return mine; }
static int get_other(void) { return other; }
static void maybe_set_mine(int c) {
  if (c)
    mine = c;
}
static void maybe_exit(int c) {
  if (c)
    exit(1);
}

// CHECK-LABEL: @overwritten_on_every_path(
// CHECK-NOT:     store i32 1
// CHECK:         ret void
void overwritten_on_every_path(int *p, int c) {
  *p = 1;
  if (c)
    *p = 2;
  else
    memset(p, 0, 8);
}

// CHECK-LABEL: @not_on_one_path(
// CHECK:         store i32 1
void not_on_one_path(int *p, int c) {
  *p = 1;
  if (c)
    *p = 2;
}

// CHECK-LABEL: @not_in_part(
// CHECK:         store i32 1
void not_in_part(int *p) {
  *p = 1;
  *(char *)p = 2;
}

// CHECK-LABEL: @not_maybe_overwritten(
// CHECK:         store i32 1
void not_maybe_overwritten(int *p, int *q) {
  *p = 1;
  *q = 2;
}

// CHECK-LABEL: @past_other_load(
// CHECK-NOT:     store i32 1
// CHECK:         ret void
void past_other_load(int *p) {
  p[0] = 1;
  p[0] = p[1];
}

// CHECK-LABEL: @not_maybe_read(
// CHECK:         store i32 1
void not_maybe_read(int *p, int *q) {
  *p = 1;
  *p = *q + 1;
}

// CHECK-LABEL: @not_read_by_the_copy_that_overwrites(
// CHECK:         store i32 1
void not_read_by_the_copy_that_overwrites(int *p) {
  p[1] = 1;
  memmove(p, p + 1, 8);
}

// CHECK-LABEL: @past_calls_that_do_not_read(
// CHECK-NOT:     store i32 1
// CHECK:         ret void
void past_calls_that_do_not_read(int c) {
  mine = 1;
  maybe_set_mine(get_other());
  mine = other = c;
}

// CHECK-LABEL: @not_past_call_that_reads(
// CHECK:         store i32 1
void not_past_call_that_reads(void) {
  mine = 1;
  mine = get_mine() + 1;
}

// CHECK-LABEL: @not_past_exit(
// CHECK:         store i32 1
void not_past_exit(int c) {
  mine = 1;
  maybe_exit(c);
  mine = 2;
}

// CHECK-LABEL: @not_past_release(
// CHECK:         store i32 1
void not_past_release(void) {
  mine = 1;
  atomic_thread_fence(memory_order_release);
  mine = 2;
}

// CHECK-LABEL: @not_volatile(
// CHECK:         store volatile i32 1
void not_volatile(int *p) {
  *(volatile int *)p = 1;
  *p = 2;
}

// CHECK-LABEL: @before_free(
// CHECK-NOT:     {{store|memset}}
// CHECK:         ret void
void before_free(int *p, size_t n) {
  p[n] = 1;
  memset(p, 0, n);
  free(p);
}

// CHECK-LABEL: @not_before_free_of_another(
// CHECK:         store i32 1
void not_before_free_of_another(int *p, int *q) {
  *p = 1;
  free(q);
}

// CHECK-LABEL: @before_end_of_frame(
// CHECK:         store i32 1
// CHECK-NOT:     store
// CHECK:         ret void
void before_end_of_frame(void) {
  int local = 1;
  outside(&local);
  local = 2;
}

// CHECK-LABEL: @before_loop_that_overwrites(
// CHECK-NOT:     store i32 77
// CHECK:         ret void
void before_loop_that_overwrites(int *p, int n) {
  *p = 77;
  do
    *p = n;
  while (n--);
}

// The next iteration's store is to another element.
// CHECK-LABEL: @not_by_next_iteration(
// CHECK:         store i32 1
// CHECK:         store i32 2
void not_by_next_iteration(int *p, int *end) {
  for (;; p++) {
    *p = 1;
    if (p == end)
      return;
    *p = 2;
  }
}

// CHECK-LABEL: @not_read_by_next_iteration(
// CHECK:         store i32 1
int not_read_by_next_iteration(int n) {
  int v[9], sum = 0;
  for (int *p = v + 1; p < v + n; p++) {
    sum += p[-1];
    *p = 1;
  }
  return sum;
}
