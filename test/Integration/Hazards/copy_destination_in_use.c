// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a value that is built in a temporary may not be built at its
// destination while the old value counts. The callee reads or writes the
// destination, the copy is conditional or partial, or the temporary is used
// again.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NI __attribute__((noinline))
struct big {
  long v[16];
};
static volatile int one = 1, sixteen = 16;
static struct big *current;
static long *kept;
NI static void fill(struct big *b, long base) {
  for (int i = 0; i < 16; i++)
    b->v[i] = base + i;
}
NI static void show(const struct big *b) {
  unsigned long h = 0;
  for (int i = 0; i < 16; i++)
    h = h * 31 + b->v[i];
  printf("%lu\n", h);
}
NI static struct big reversed(const struct big *from) {
  struct big r;
  for (int i = 0, n = sixteen; i < n; i++)
    r.v[i] = from->v[n - 1 - i];
  return r;
}
NI static void add_neighbours(struct big *b) {
  for (int i = 1, n = sixteen; i < n; i++)
    b->v[i] += current->v[i - 1];
}
NI static void touch_both(struct big *b) {
  b->v[0]++;
  current->v[one] = -1; // The copy back undoes this.
}
NI static int try_update(struct big *b) {
  b->v[one] = 999;
  return !one;
}
NI static void fill_and_keep(struct big *b) {
  fill(b, 50);
  kept = &b->v[one];
}
NI static void reverse(struct big *b) { *b = reversed(b); }
NI static void out_and_back(struct big *home) {
  struct big a = *home;
  add_neighbours(&a);
  // UNSAFE-NOT: line [[@LINE+1]]: CopyRemoved
  *home = a;
  show(home);
  struct big b = *home;
  touch_both(&b);
  // UNSAFE-NOT: line [[@LINE+1]]: CopyRemoved
  *home = b;
  show(home);
  struct big c = *home;
  if (try_update(&c))
    // UNSAFE-NOT: line [[@LINE+1]]: CopyRemoved
    *home = c;
  show(home);
}
NI static void half(struct big *home) {
  struct big t;
  fill(&t, 200);
  memcpy(home, &t, sizeof t / 2);
}
NI static long read_between(struct big *home) {
  struct big t;
  fill(&t, 300);
  long old = current->v[one];
  *home = t;
  return old;
}
NI static struct big *boxed(void) {
  struct big t;
  fill_and_keep(&t);
  struct big *p = malloc(sizeof *p);
  // UNSAFE-NOT: line [[@LINE+1]]: CopyRemoved
  *p = t;
  *kept = -5;
  kept = NULL;
  return p;
}
// Safe: the callee reaches the destination in no other way.
NI static void in_place(struct big *home) {
  struct big t;
  fill(&t, 400);
  // SAFE-DAG: line [[@LINE+1]]: CopyRemoved
  *home = t;
}
int main(void) {
  struct big own;
  in_place(&own);
  show(&own);
  struct big *home = current = malloc(sizeof *home);
  fill(home, one);
  reverse(home);
  show(home);
  out_and_back(home);
  half(home);
  show(home);
  printf("%ld\n", read_between(home));
  struct big *box = boxed();
  show(box);
  free(box);
  free(home);
}
