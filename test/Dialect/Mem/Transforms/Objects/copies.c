// RUN: %front-end %s | mem-opt --mem-simplify-calls --emit-llvm | FileCheck %s

#include <stdlib.h>
#include <string.h>

struct big {
  long v[16];
};
void outside(void);
static long pick(const struct big *b, int i) { return b->v[i]; }
static void fill(struct big *b, long x) {
  for (long *p = b->v; p != b->v + 16; p++)
    *p = x++;
}
static void fill_or_exit(struct big *b, long x) {
  b->v[0] = x;
  if (x < 0)
    exit(1);
  fill(b, x);
}

// CHECK-LABEL: @source_is_read(
// CHECK-NOT:     {{alloca|memcpy}}
// CHECK:         ret i64
long source_is_read(const struct big *from, int c) {
  struct big t = *from;
  return c ? pick(&t, 1) : t.v[c];
}

// The bytes may be of any type, and at any address.
// CHECK-LABEL: @forgets_type_and_alignment(
// CHECK-NOT:     memcpy
// CHECK:         load i64, ptr %{{.*}}, align 1{{$}}
long forgets_type_and_alignment(const char *bytes, int i) {
  struct big t;
  memcpy(&t, bytes, sizeof t);
  return t.v[i];
}

// CHECK-LABEL: @target_is_written(
// CHECK-NOT:     {{alloca|memcpy}}
// CHECK:         ret void
void target_is_written(struct big *table, int i) {
  struct big t;
  fill(&t, i);
  table[i] = t;
}

// CHECK-LABEL: @target_is_written_by_loop(
// CHECK-NOT:     {{alloca|memcpy}}
// CHECK:         ret void
void target_is_written_by_loop(struct big *to) {
  struct big t;
  int i = 0;
  do
    t.v[i] = i;
  while (++i < 16);
  *to = t;
}

// CHECK-LABEL: @out_and_back(
// CHECK-NOT:     {{alloca|memcpy}}
// CHECK:         ret void
void out_and_back(struct big *home, int i) {
  struct big t = *home;
  t.v[i] += pick(&t, 2);
  *home = t;
}

// CHECK-LABEL: @not_source_changed(
// CHECK:         memcpy
long not_source_changed(struct big *from, long *other) {
  struct big t = *from;
  *other = 0;
  return pick(&t, 1);
}

// CHECK-LABEL: @not_source_changed_in_loop(
// CHECK:         memcpy
long not_source_changed_in_loop(struct big *from, int n) {
  struct big t = *from;
  long sum = 0;
  for (int i = 0; i < n; i++) {
    sum += pick(&t, i);
    outside();
  }
  return sum;
}

// CHECK-LABEL: @not_copy_written(
// CHECK:         memcpy
long not_copy_written(struct big *from, int i) {
  struct big t = *from;
  t.v[i] = 1;
  return pick(&t, 1);
}

static int same(const void *a, const void *b) { return a == b; }
// CHECK-LABEL: @not_compared(
// CHECK:         memcpy
int not_compared(struct big *from) {
  struct big t = *from;
  return same(&t, from);
}

// CHECK-LABEL: @not_target_read(
// CHECK:         memcpy
long not_target_read(struct big *to, long *other) {
  struct big t;
  fill(&t, 1);
  long old = *other;
  *to = t;
  return old;
}

// CHECK-LABEL: @not_conditional(
// CHECK:         memcpy
void not_conditional(struct big *to, int c) {
  struct big t;
  fill(&t, 1);
  if (c)
    *to = t;
}

// CHECK-LABEL: @not_half_written(
// CHECK:         memcpy
void not_half_written(struct big *to, long x) {
  struct big t;
  fill_or_exit(&t, x);
  *to = t;
}

// CHECK-LABEL: @not_carried_round_loop(
// CHECK:         memcpy
void not_carried_round_loop(struct big *table, int n) {
  struct big t;
  for (int i = 0; i < n; i++) {
    t.v[i] = i;
    table[i] = t;
  }
}

static long reads(struct big b, int i) { return b.v[i]; }
static long writes(struct big b, int i) {
  b.v[0] = 1;
  return b.v[i];
}
static long reads_late(struct big b, long *p, int i) {
  *p = 0;
  return b.v[i];
}
long exported(struct big b, int i) { return b.v[i]; }
// CHECK-LABEL: @by_value(
// CHECK:         call i64 @reads(ptr noundef align 8 %
// CHECK:         call i64 @writes(ptr noundef byval
// CHECK:         call i64 @reads_late(ptr noundef byval
// CHECK:         call i64 @exported(ptr noundef byval
long by_value(struct big *b, long *p, int i) {
  return reads(*b, i) + writes(*b, i) + reads_late(*b, p, i) + exported(*b, i);
}
