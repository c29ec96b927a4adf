// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a pool hands the same bytes out again under another layout and keeps
// its free list in them; two "allocations" from different call sites can be the
// same address.
#include <stdio.h>
#include <stdlib.h>
#define NI __attribute__((noinline))
struct counter {
  long n;
  int *target;
};
struct flipped {
  int *target;
  long n;
};
static char *next;
static void *free_list;
NI static void *take(void) {
  void *p = free_list;
  if (p) {
    free_list = *(void **)p;
    return p;
  }
  p = next;
  next += 16;
  return p;
}
NI static void give(void *p) {
  *(void **)p = free_list;
  free_list = p;
}

// Safe: each call of this allocator gives a new block.
NI static void *take_new(void) { return malloc(16); }
static long without_pool(long v) {
  struct counter *b = take_new(), *d = take_new();
  b->n = v;
  d->n = v + 1;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  long sum = b->n;
  sum += d->n;
  free(b);
  free(d);
  return sum;
}

int main(void) {
  printf("%ld\n", without_pool(40));

  char *arena = next = malloc(64);
  if (!arena)
    return 1;
  int x = 1, y = 2;
  struct counter *a = take(), *b = take();
  a->n = 10;
  a->target = &x;
  b->n = 20;
  b->target = &x;
  give(b);
  struct flipped *c = take();
  c->target = &y;
  c->n = 30;
  *a->target += 100;
  *c->target += 200;
  give(c);
  struct counter *d = take();
  b->n = 40;
  d->n = 41;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %ld %ld %d %d\n", b == d, a->n, b->n, x, y);
  free(arena);
}
