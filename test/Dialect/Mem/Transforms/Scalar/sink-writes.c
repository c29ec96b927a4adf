// RUN: %front-end %s | mem-opt --mem-simplify-writes --emit-llvm | FileCheck %s
// RUN: mem-cc -O2 -c %s -o %t -Rpass-missed=mem-simplify-writes 2>&1 | FileCheck %s --check-prefix=WHY

#include <string.h>

struct note {
  int code, line;
  char text[120];
};
int check(void);
void report(struct note *);
static struct note *last;

// The slot escapes, but only after the check.
// CHECK-LABEL: @to_rare_path(
// CHECK:         call i32 @check
// CHECK:         br i1
// CHECK:         memset
// CHECK:         store i32
// CHECK:         call void @report
void to_rare_path(int line) {
  struct note n = {0};
  n.line = line;
  if (check())
    report(&n);
}

// These paths are not rare, so a store moves only if that costs no register.
// CHECK-LABEL: @to_two_paths(
// CHECK-NOT:     store i32 5
// CHECK:         store i32 %1
// CHECK-NOT:     store i32 5
// CHECK:         call i32 @check
// CHECK-COUNT-2: store i32 5
int to_two_paths(int limit, int line) {
  struct note n;
  n.code = 5;
  n.line = line;
  if (check() < limit) {
    report(&n);
    return 1;
  }
  if (check() < limit) {
    report(&n);
    return 2;
  }
  return 0;
}

// CHECK-LABEL: @past_diamond(
// CHECK:         phi
// CHECK:         memset
// CHECK-NEXT:    call void @report
void past_diamond(int c) {
  struct note n = {0};
  if ((c ? check() : check() + 1) == 7)
    report(&n);
}

// CHECK-LABEL: @not_needed_everywhere(
// CHECK:         memset
// CHECK-NEXT:    call i32 @check
void not_needed_everywhere(void) {
  // WHY: :[[@LINE+1]]:{{.*}} memset stays: the call of 'report' {{.*}} may read it
  struct note n = {0};
  if (check())
    report(&n);
  report(&n);
}

// CHECK-LABEL: @not_captured_before(
// CHECK:         memset
// CHECK-NEXT:    call i32 @check
void not_captured_before(void) {
  struct note n;
  report(&n);
  memset(&n, 0, sizeof n);
  if (check())
    report(&n);
}

// CHECK-LABEL: @not_into_loop(
// CHECK:         memset
// CHECK:         call i32 @check
void not_into_loop(int count) {
  struct note n = {0};
  for (int i = 0; i < count; i++)
    if (check())
      report(&n);
}

// CHECK-LABEL: @not_past_change_of_source(
// CHECK:         memcpy
// CHECK:         call i32 @check
void not_past_change_of_source(struct note *from) {
  struct note n = *from;
  if (check())
    report(&n);
}

// CHECK-LABEL: @not_visible_to_caller(
// CHECK:         memset
// CHECK:         br i1
void not_visible_to_caller(struct note *n, int c) {
  // WHY: :[[@LINE+1]]:{{.*}} memset stays:
  memset(n, 0, sizeof *n);
  if (c)
    report(last = n);
}
