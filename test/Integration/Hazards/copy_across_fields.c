// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: memcpy, memmove, realloc and the library move pointers to other
// fields, out of line with words, and past the size that is followed exactly.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NI __attribute__((noinline))
struct three {
  int *a, *b, *c;
};
struct large {
  long padding[40];
  int *last;
};
struct text {
  char digits[4];
  int number, count;
};
static volatile size_t two = 2;
NI static void bump(int *p) { ++*p; }
NI static void shift(struct three *t) {
  memmove(&t->b, &t->a, 2 * sizeof t->a);
}
NI static void copy_word(void *to, void *from) { memcpy(to, from, 8); }
NI static void copy_many(void *to, void *from, size_t n) {
  memcpy(to, from, n * sizeof(struct three));
}
#define CHECK(variable, pointer)                                               \
  (variable = 1, bump(pointer), printf("%d ", variable))

// Safe: the copy does not reach the field that is written through.
NI static void shift_one(struct three *t) {
  memmove(&t->b, &t->a, sizeof t->a);
}
static int not_reached(int *own, int v) {
  int other = 0;
  struct three t = {own, &other, &other};
  shift_one(&t);
  *own = v;
  ++*t.c;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = *own;
  return kept + *t.b + other;
}

int main(void) {
  printf("%d\n", not_reached(&(int){0}, 3));

  int x, y, z, u, v, w;
  struct three t = {&x, &y, &y};
  shift(&t);
  CHECK(x, t.b);

  char odd[19];
  int *from = &z, *to;
  copy_word(odd + 3, &from);
  copy_word(&to, odd + 3);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CHECK(z, to);

  struct three rows[2] = {{&y, &y, &y}, {&y, &u, &y}};
  int **flat = calloc(7, sizeof *flat);
  copy_many(flat + 1, rows, two);
  flat = realloc(flat, 4096);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CHECK(u, flat[5]);
  free(flat);

  static struct large first, second;
  first.last = &v;
  memcpy(&second, &first, sizeof first);
  CHECK(v, second.last);

  struct text s = {"", 1, 2};
  snprintf((char *)&s, 8, "%d", 1234567);
  w = 0;
  sscanf("41 42", "%d %d", &s.count, &w);
  printf("%x %d %d\n", s.number, s.count, w);
}
