// RUN: %front-end %s | mem-opt --mem-weigh-growth --emit-llvm | FileCheck %s

#include <stdlib.h>

struct text {
  char *data;
  size_t length, capacity;
};
void outside(struct text *);
static void grow(struct text *t) {
  t->data = realloc(t->data, t->capacity *= 2);
}

// CHECK-LABEL: @in_callee(
// CHECK:         icmp eq i64
// CHECK-NEXT:    br i1 {{.*}} !prof ![[RARE:[0-9]+]]
void in_callee(struct text *t, int n) {
  while (n--) {
    if (t->length == t->capacity)
      grow(t);
    t->data[t->length++] = 0;
  }
}

// CHECK-LABEL: @not_outside_loop(
// CHECK-NOT:     !prof
void not_outside_loop(struct text *t) {
  if (t->length == t->capacity)
    grow(t);
}

// CHECK-LABEL: @not_test_of_constant(
// CHECK-NOT:     !prof
void not_test_of_constant(struct text *t, int n) {
  while (n--)
    if (n == 3)
      grow(t);
}

// CHECK-LABEL: @not_unknown_call(
// CHECK-NOT:     !prof
// CHECK:         ret void
void not_unknown_call(struct text *t, int n) {
  while (n--)
    if (t->length == t->capacity)
      outside(t);
}

// CHECK: ![[RARE]] = !{!"branch_weights", i32 1, i32 64}
