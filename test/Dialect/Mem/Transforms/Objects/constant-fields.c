// RUN: %front-end %s | mem-opt --mem-simplify-objects --emit-llvm | FileCheck %s
// RUN: %front-end %s | mem-opt --mem-simplify-objects=whole-program=true --emit-llvm \
// RUN:   | FileCheck %s --check-prefix=WHOLE

#include <stdlib.h>
#include <string.h>

void outside(void *);
struct format {
  int channels, width;
  double scale;
  const int *table;
};
static int table[4];

// An element that the loop leaves out may be zero, if `malloc` is replaced.
// CHECK-LABEL: @in_each_element(
// CHECK:         load
// WHOLE-LABEL: @in_each_element(
// WHOLE-NOT:     load
// WHOLE:         ret i32 3
int in_each_element(int n, int i) {
  struct format *all = malloc(n * sizeof *all);
  for (int j = 0; j < n; j++) {
    all[j].channels = 3;
    all[j].width = j;
  }
  return all[i].channels;
}

static struct format *allocate(void) {
  struct format *f = malloc(sizeof *f);
  return f;
}
static void construct(struct format *f) { f->channels = 3; }

// CHECK-LABEL: @by_wrapper_and_constructor(
// CHECK-NOT:     load
// CHECK:         phi i32 [ 3,
int by_wrapper_and_constructor(void) {
  struct format *f = allocate();
  if (!f)
    return 0;
  construct(f);
  return f->channels;
}

// CHECK-LABEL: @not_set_on_one_path(
// CHECK:         load
int not_set_on_one_path(int c) {
  struct format *f = malloc(sizeof *f);
  if (c)
    f->channels = 3;
  return f->channels;
}

// CHECK-LABEL: @not_read_before_it_is_set(
// CHECK:         load
int not_read_before_it_is_set(void) {
  struct format *f = malloc(sizeof *f);
  int before = f->channels;
  f->channels = 3;
  return before;
}

// CHECK-LABEL: @not_set_in_other_block(
// CHECK:         load
int not_set_in_other_block(int c) {
  struct format *unset = malloc(sizeof *unset), *set = malloc(sizeof *set);
  set->channels = 3;
  return (c ? set : unset)->channels;
}

// CHECK-LABEL: @not_after_call_that_may_jump(
// CHECK:         load
int not_after_call_that_may_jump(void) {
  struct format *f = malloc(sizeof *f);
  outside(0);
  f->channels = 3;
  return f->channels;
}

// CHECK-LABEL: @real_number(
// CHECK:         ret double 5.000000e-01
double real_number(void) {
  struct format *f = malloc(sizeof *f);
  f->scale = 0.5;
  return f->scale;
}

// CHECK-LABEL: @address(
// CHECK:         ret ptr getelementptr {{.*}}@table, i64 8)
const int *address(void) {
  struct format *f = malloc(sizeof *f);
  f->table = table + 2;
  return f->table;
}

// CHECK-LABEL: @zero_in_three_ways(
// CHECK:         ret i32 0
int zero_in_three_ways(int v) {
  struct format *f = calloc(1, sizeof *f);
  memset(f, 0, sizeof *f);
  f->channels = 0;
  f->width = v;
  return f->channels;
}

// CHECK-LABEL: @copy_of_constant(
// CHECK:         ret i32 640
int copy_of_constant(void) {
  static const struct format usual = {3, 640};
  struct format *f = malloc(sizeof *f);
  *f = usual;
  return f->width;
}

// CHECK-LABEL: @after_array(
// CHECK:         add nsw i32 %{{.+}}, 4
struct node {
  long array[2];
  int key, scale;
};
int after_array(int i) {
  struct node *n = malloc(sizeof *n);
  n->array[0] = n->array[1] = n->key = i;
  n->scale = 4;
  return (int)((long *)n)[i] + n->scale;
}

// CHECK-LABEL: @not_two_constants(
// CHECK:         load i32
int not_two_constants(int c) {
  struct format *f = malloc(sizeof *f);
  f->channels = 3;
  if (c)
    f->channels = 4;
  return f->channels;
}

// CHECK-LABEL: @not_zero_at_first(
// CHECK:         load i32
int not_zero_at_first(int c) {
  struct format *f = calloc(1, sizeof *f);
  if (c)
    f->channels = 3;
  return f->channels;
}

// CHECK-LABEL: @not_other_initializer(
// CHECK:         load i32
int not_other_initializer(int c) {
  static struct format f = {2};
  if (c)
    f.channels = 3;
  return f.channels;
}

// CHECK-LABEL: @not_or_constant_object(
// CHECK:         load i32
int not_or_constant_object(int c) {
  static const struct format other = {4};
  struct format *f = malloc(sizeof *f);
  f->channels = 3;
  return (c ? f : &other)->channels;
}

// CHECK-LABEL: @not_other_bytes(
// CHECK:         load i32
int not_other_bytes(int i) {
  char *bytes = malloc(64);
  *(int *)(bytes + i) = 3;
  return *(int *)bytes;
}

// CHECK-LABEL: @not_escaped(
// CHECK:         load i32
int not_escaped(void) {
  struct format *f = malloc(sizeof *f);
  f->channels = 3;
  outside(f);
  return f->channels;
}

// CHECK-LABEL: @not_thread_local_address(
// CHECK:         load ptr
const int *not_thread_local_address(int c) {
  static _Thread_local int mine;
  static struct format *f;
  if (c) {
    f = malloc(sizeof *f);
    f->table = &mine;
  }
  return f->table;
}
