// RUN: %front-end %s | mem-opt --mem-print-points-to=cross-check -o /dev/null | FileCheck %s

#include <stdlib.h>

// CHECK-DAG: global "a" -> {heap "xmalloc.0@direct.0"}
// CHECK-DAG: global "b" -> {heap "xmalloc.0@direct.1"}
static void *a, *b;
void *xmalloc(size_t size) { return malloc(size); }
void direct(void) {
  a = xmalloc(1);
  b = xmalloc(1);
}

// CHECK-DAG: global "row" -> {heap "xmalloc.0@matrix.1@nested.0"}
// CHECK-DAG: global "other_row" -> {heap "xmalloc.0@matrix.1@nested.1"}
static void *row, *other_row;
static void **matrix(void) {
  void **rows = xmalloc(8);
  rows[0] = xmalloc(8);
  return rows;
}
void nested(void) {
  row = matrix()[0];
  other_row = matrix()[0];
}

// CHECK-DAG: global "c" -> {heap "plain.0@indirect.0"}
// CHECK-DAG: global "d" -> {heap "plain.0@indirect.1"}
struct stream {
  void *(*allocate)(void *, int), *opaque;
};
static void *c, *d;
static void *plain(void *opaque, int size) { return malloc(size); }
void indirect(void) {
  struct stream s = {plain, NULL};
  c = s.allocate(s.opaque, 1);
  d = s.allocate(s.opaque, 1);
}

// CHECK-DAG: global "e" -> {heap "fill.0@filled.0"}
static void *e;
static void fill(void **out) { *out = malloc(1); }
void filled(void) {
  void *other;
  fill(&e);
  fill(&other);
}

// CHECK-DAG: global "f" -> {heap "pooled.0@shared.0", heap "pooled.0@shared.1"}
static void *f, *pool;
static void *pooled(void) { return pool ? pool : (pool = malloc(1)); }
void shared(void) {
  f = pooled();
  pooled();
}
