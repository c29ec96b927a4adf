// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: one object is reached from another by adding their distance, and
// pointers are swapped as longs by a generic routine.
#include <stdint.h>
#include <stdio.h>
#define NI __attribute__((noinline))
static int anchor, target, left, right;
NI static intptr_t distance(int *from, int *to) {
  return (intptr_t)to - (intptr_t)from;
}
NI static int *move(int *from, intptr_t by) {
  return (int *)((intptr_t)from + by);
}
NI static void swap_words(long *a, long *b) {
  long t = *a;
  *a = *b;
  *b = t;
}
static int *first = &left, *second = &right;
NI static void write_first(void) { *first = 8; }

// Safe: the distance is taken between two other objects.
static int own, start, goal;
NI static int *move_to_goal(intptr_t by) {
  return (int *)((intptr_t)&start + by);
}
static int no_distance(int v) {
  int *p = move_to_goal((intptr_t)&goal - (intptr_t)&start);
  own = v;
  *p = 2;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = own;
  return kept + goal;
}

int main(void) {
  printf("%d\n", no_distance(3));

  int *p = move(&anchor, distance(&anchor, &target));
  target = 1;
  *p = 2;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int moved = target;
  swap_words((long *)&first, (long *)&second);
  right = 7;
  write_first();
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d\n", moved, right);
}
