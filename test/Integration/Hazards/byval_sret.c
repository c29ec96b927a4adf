// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a byval call reads the caller's struct even if the callee only writes
// its own copy; the copy is a different object but holds the same pointers;
// stores through sret outlive the return.
#include <stdio.h>
#define NI __attribute__((noinline))
struct big {
  long a, b, c;
  int *p;
};
static volatile long seed = 5;
static struct big global;
NI static long scribble(struct big s, struct big *original) {
  s.a = 100;
  original->a += 1;
  *s.p += 1;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return s.a + s.b;
}
NI static struct big swapped(const struct big *from) {
  struct big r;
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  r.a = from->b;
  r.b = from->a;
  r.c = 0;
  r.p = from->p;
  return r;
}

// Safe: the callee gets no copy, and reads only another field.
NI static long first_of(const struct big *s) { return s->a; }
static long by_address(long v) {
  static struct big own;
  own.a = v;
  // SAFE-DAG: line [[@LINE+1]]: Unread by mem-eliminate-dead-stores
  own.b = 7;
  own.b = first_of(&own) + 1;
  return own.b;
}

int main(void) {
  printf("%ld\n", by_address(seed));

  int target = 1;
  global.a = seed;
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  global.b = 7;
  global.p = &target;
  long r = scribble(global, &global);
  global.b = 8;
  struct big t = swapped(&global);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  target += 10;
  *t.p *= 2;
  printf("%ld %ld %ld %ld %d\n", r, global.a, t.a, t.b, target);
}
