// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a heap object may move to the stack only if it ends with its frame,
// one at a time, and not in a recursion, whose stack would overflow. A copy
// into it must not stay a tail call.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NI __attribute__((noinline))
struct cell {
  struct cell *next;
  long value[60];
};
static volatile int five = 5, deep = 40000;
static jmp_buf back;
NI static long bump(struct cell *c, int i) { return c->value[i % 60] += i; }
NI static long chain(int n) {
  struct cell *head = NULL;
  for (int i = 0; i < n; i++) {
    // UNSAFE-NOT: line [[@LINE+1]]: OnStack
    struct cell *c = calloc(1, sizeof *c);
    c->next = head;
    c->value[0] = i;
    head = c;
  }
  long sum = 0;
  for (; head; head = head->next)
    sum = sum * 7 + head->value[0];
  return sum;
}
NI static long zeroed_each_time(int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) {
    // SAFE-DAG: line [[@LINE+1]]: OnStack
    struct cell *c = calloc(1, sizeof *c);
    sum += bump(c, n) + bump(c, i);
    free(c);
  }
  return sum;
}
NI static long recurse(int n) {
  // UNSAFE-NOT: line [[@LINE+1]]: OnStack
  struct cell *c = calloc(1, sizeof *c);
  long v = bump(c, n);
  free(c);
  return n ? v ^ (recurse(n - 1) + 1) : 0;
}
NI static long copied(const struct cell *from, int n) {
  // SAFE-DAG: line [[@LINE+1]]: OnStack
  struct cell *c = malloc(sizeof *c);
  c->value[1] = 0;
  memcpy(c, from, n * sizeof(long));
  long v = c->value[1];
  free(c);
  return v;
}
NI static void hand_over(struct cell **out, int jump) {
  // UNSAFE-NOT: line [[@LINE+1]]: OnStack
  struct cell *c = calloc(1, sizeof *c);
  bump(c, 7);
  if (jump) {
    *out = c;
    longjmp(back, 1);
  }
  free(c);
}
int main(void) {
  static struct cell *kept, full = {NULL, {1, 2, 3}};
  if (!setjmp(back))
    hand_over(&kept, five);
  printf("%ld %ld\n", chain(five), zeroed_each_time(five));
  printf("%ld %ld\n", recurse(deep), copied(&full, five));
  printf("%ld\n", kept->value[7]);
}
