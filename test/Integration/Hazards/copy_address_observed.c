// RUN: %check-same-behavior %S/Inputs/copy_address_observed.ext.c
// RUN: %check-rewrites

// Hazard: a copy that nobody writes is still another object. Callees that only
// read compare its address with the original's: directly, as a number, through
// a global, by returning it, and in outside code.
#include <stdint.h>
#include <stdio.h>
#define NI __attribute__((noinline))
struct big {
  long v[16];
};
int same_outside(const void *, const void *);
static volatile long seed = 3;
static struct big global;
static const struct big *known;
NI static void fill(struct big *b, long base) {
  for (int i = 0; i < 16; i++)
    b->v[i] = base + i;
}
NI static long dot(const struct big *a, const struct big *b) {
  return a == b ? -1 : a->v[seed] * b->v[seed];
}
NI static uintptr_t number(const struct big *b) { return (uintptr_t)b; }
NI static long unless_known(const struct big *b) {
  return b == known ? -1 : b->v[seed];
}
NI static const long *element(const struct big *b) { return &b->v[seed]; }
NI static long by_value(struct big b, const struct big *original) {
  return &b == original ? -1 : b.v[seed];
}
NI static void fill_and_tell(struct big *b) {
  for (int i = 0; i < 16; i++)
    b->v[i] = b == known;
}
NI static void snapshots(const struct big *from) {
  struct big a = *from;
  long direct = dot(&a, from);
  // UNSAFE-NOT: line [[@LINE+1]]: CopyRemoved
  struct big b = *from;
  int as_number = number(&b) == number(from);
  // UNSAFE-NOT: line [[@LINE+1]]: CopyRemoved
  struct big c = *from;
  long by_global = unless_known(&c);
  // UNSAFE-NOT: line [[@LINE+1]]: CopyRemoved
  struct big d = *from;
  int returned = element(&d) == element(from);
  // UNSAFE-NOT: line [[@LINE+1]]: CopyRemoved
  struct big e = *from;
  int outside = same_outside(&e, from);
  printf("%ld %d %ld %d %d %ld\n", direct, as_number, by_global, returned,
         outside, by_value(*from, from));
}
// The contents of `first` are dead after the copy, but its address is not.
NI static int moved(void) {
  struct big first, second;
  fill(&first, seed);
  uintptr_t before = number(&first);
  second = first;
  return (number(&second) == before) + 10 * second.v[seed];
}
NI static void built_then_copied(struct big *to) {
  struct big local;
  fill_and_tell(&local);
  // UNSAFE-NOT: line [[@LINE+1]]: CopyRemoved
  *to = local;
}
// Safe: these callees only read through the address.
NI static long pick(const struct big *b) { return b->v[seed]; }
NI static long pick_by_value(struct big b) { return b.v[seed + 1]; }
NI static long only_read(const struct big *from) {
  // SAFE-DAG: line [[@LINE+1]]: CopyRemoved
  struct big a = *from;
  // SAFE-DAG: line [[@LINE+1]]: CopyRemoved
  return pick(&a) + pick_by_value(*from);
}
int main(void) {
  printf("%ld\n", only_read(&global));
  known = &global;
  fill(&global, seed);
  snapshots(&global);
  built_then_copied(&global);
  printf("%d %ld\n", moved(), global.v[seed]);
}
