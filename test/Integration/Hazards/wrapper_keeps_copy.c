// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: functions that look like allocator wrappers keep a copy, return the
// same block twice, return their argument or a part of a block, or call
// themselves; one is called through a pointer.
#include <stdio.h>
#include <stdlib.h>
#define NI __attribute__((noinline))
static int *last, *cached;
NI static int *tracked(void) { return last = malloc(sizeof(int)); }
NI static int *once(void) { return cached ? cached : (cached = malloc(4)); }
NI static int *or_new(int *given) { return given ? given : malloc(4); }
NI static int *after_header(void) {
  int *block = malloc(2 * sizeof *block);
  block[0] = 8;
  return block + 1;
}
NI static void **chain(int depth) {
  void **link = malloc(sizeof *link);
  *link = depth ? chain(depth - 1) : (void *)link;
  return link;
}
NI static int *fresh(void) { return malloc(sizeof(int)); }
NI static int *pick(int *(*make)(void)) { return make(); }
NI static int clash(int *p, int *q) {
  *p = 1;
  *q = 2;
  return *p;
}
#define CLASH(p, q) (*(p) = 1, *(q) = 2, printf("%d ", *(p)))
int main(void) {
  int *a = tracked(), *b = tracked();
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CLASH(b, last);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  CLASH(a, b);
  int *c = once(), *d = once(), *e = or_new(NULL), *f = or_new(e);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CLASH(c, d);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CLASH(e, f);
  int *g = pick(once), *h = pick(fresh);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  CLASH(g, c);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  CLASH(g, h);
  int *i = after_header(), *j = after_header();
  j[-1]++;
  void **k = chain(1), **l = chain(0);
  printf("%d %d %d %d %d\n", i[-1], j[-1], clash(*k, *(void **)*k), *l == l,
         clash(a, h));
}
