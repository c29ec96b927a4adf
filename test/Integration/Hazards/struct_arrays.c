// RUN: %check-same-behavior -fno-strict-aliasing
// RUN: %check-rewrites

// Hazard: the fields of an array's elements are reached by constant and
// variable indices, by two strides, backwards, through a cursor in memory, and
// by stepping from one field to the next.
#include <stdio.h>
#include <stdlib.h>
#define NI __attribute__((noinline))
struct point {
  int x, y, z;
};
struct table {
  int header;
  struct point points[6];
  int trailer;
};
struct cursor {
  struct point *at;
};
static volatile int six = 6;
NI static void set_y(struct point *p, int n) {
  while (n--)
    p++->y = 7;
}
NI static void set_pairs(int *p, int n) {
  for (int i = 0; i < n; i++)
    p[2 * i + 1] += 100;
}
NI static void set_before(struct point *end, int n) {
  for (int i = 1; i <= n; i++)
    end[-i].z = i;
}
NI static void advance(struct cursor *c) { (++c->at)->x = 9; }
NI static void set_next(int *p) { p[1] = 55; }
NI static void run_over(struct table *t, int i) { t->points[i].x = 66; }
NI static void fill_first(int *p) {
  for (int i = 0; i != 8; i += 2)
    p[i] = -i;
}
#define CHECK(field, call)                                                     \
  (field = 1, call, printf("%d ", field), field = 2, call)

// Safe: the callee writes another field of each element.
NI static void set_z(struct point *p, int n) {
  while (n--)
    p++->z = 7;
}
static int other_field(struct point *points, int n) {
  points[5].y = n;
  set_z(points, n);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = points[5].y;
  return kept + points[5].z;
}

int main(void) {
  printf("%d\n", other_field((struct point[6]){0}, six));

  struct table *t = calloc(1, sizeof *t);
  struct cursor c = {t->points};
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CHECK(t->points[5].y, set_y(t->points, six));
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CHECK(t->points[1].x, set_pairs(&t->points[0].x, six));
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CHECK(t->points[0].z, set_before(t->points + six, six));
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CHECK(t->points[1].x, advance(&c));
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CHECK(t->points[3].x, advance(&c));
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CHECK(t->points[3].x, set_next(&t->points[2].z));
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CHECK(t->points[0].x, set_next(&t->header));
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CHECK(t->trailer, run_over(t, six));
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CHECK(t->points[1].z, fill_first(&t->header));
  for (int i = 0; i < 20; i++)
    printf("%d ", ((int *)t)[i]);
  free(t);
}
