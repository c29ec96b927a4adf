// RUN: %front-end %s | mem-opt --mem-simplify-objects --emit-llvm | FileCheck %s

#include <stdlib.h>
#include <string.h>

void outside(void *);
struct stats {
  int used, unused, counter;
};

// CHECK-LABEL: @fields(
// CHECK-LABEL: define internal void @update(
// CHECK-NOT:     load
// CHECK:         store i32 %1,
// CHECK-NOT:     {{load|store}}
// CHECK:         ret void
static void update(struct stats *s, int v) {
  s->used = v;
  s->unused = 77;
  s->counter += v;
}
int fields(int n, int i) {
  struct stats *all = calloc(n, sizeof *all);
  update(&all[i], n);
  return all[n - 1].used;
}

// CHECK-LABEL: @not_escaped(
// CHECK:         store i32
void not_escaped(int v) {
  struct stats *s = malloc(sizeof *s);
  s->unused = v;
  outside(s);
}

// CHECK-LABEL: @not_read_as_bytes(
// CHECK:         store i32
int not_read_as_bytes(int v, int i) {
  struct stats *s = calloc(1, sizeof *s);
  s->unused = v;
  return ((char *)s)[i];
}

// CHECK-LABEL: @not_read_through_copy(
// CHECK:         store i32
// CHECK:         memcpy
int not_read_through_copy(int v) {
  struct stats *s = malloc(sizeof *s), *t = malloc(sizeof *t);
  s->unused = v;
  *t = *s;
  return t->unused;
}

// CHECK-LABEL: @not_feeding_field_that_is_read(
// CHECK-COUNT-2: store i32
int not_feeding_field_that_is_read(int v) {
  struct stats *s = malloc(sizeof *s);
  s->counter = v;
  s->used = s->counter + 1;
  return s->used;
}

// CHECK-LABEL: @not_feeding_division(
// CHECK:         store i32
// CHECK:         load i32
void not_feeding_division(int v) {
  struct stats *s = malloc(sizeof *s);
  s->counter = v;
  s->unused = v / s->counter;
}

// CHECK-LABEL: @not_volatile(
// CHECK:         store volatile
void not_volatile(int v) {
  volatile struct stats *s = malloc(sizeof *s);
  s->unused = v;
}

// CHECK-LABEL: @not_root_for_leak_checker(
// CHECK:         store ptr
void not_root_for_leak_checker(void) {
  static void *kept;
  kept = malloc(8);
}
