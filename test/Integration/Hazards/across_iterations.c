// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: one SSA value is another address in each iteration, so a store is
// neither killed by the next iteration's nor disjoint from its neighbour's
// load; restrict holds for one call only.
#include <stdio.h>
#define NI __attribute__((noinline))
static volatile int six = 6;
NI int kill_next(int *v, int n) {
  for (int i = 0;; i++) {
    // UNSAFE-NOT: line [[@LINE+1]]: Unread
    v[i] = 0;
    if (i == n)
      return v[1];
    // UNSAFE-NOT: line [[@LINE+1]]: Unread
    v[i] = i + 1;
  }
}
NI int read_previous(int *v, int n) {
  int sum = 0;
  for (int *p = v + 1; p < v + n; p++) {
    // SAFE-DAG: line [[@LINE+1]]: Unread by mem-eliminate-dead-stores
    *p = 1;
    // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
    sum += p[-1];
    *p = sum + 3;
  }
  return sum;
}
struct node {
  struct node *next;
  int value;
};
NI int chase(struct node *p, int n) {
  int sum = 0;
  while (n--) {
    struct node *q = p->next;
    // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
    sum = sum * 3 + q->value;
    q->value = n;
    p = q;
  }
  return sum;
}
static void step(int *restrict to, const int *restrict from) {
  *to = *from + 1;
}
NI int ping_pong(int *a, int *b, int n) {
  while (n--) {
    step(a, b);
    step(b, a);
  }
  return *a;
}

// Safe: the address is the same in each iteration.
NI int same_address(int *v, int n) {
  int sum = v[0];
  for (int i = 0;; i++) {
    // SAFE-DAG: line [[@LINE+1]]: Forwarded
    sum += v[0];
    v[0] = 0;
    if (i == n)
      return sum;
    v[0] = i + 1;
  }
}

int main(void) {
  printf("%d\n", same_address((int[2]){0}, six));

  int v[8] = {0}, w[8] = {2}, a = 0, b = 0;
  struct node x, y = {&x, 7};
  x = (struct node){&y, 5};
  printf("%d %d %d %d\n", kill_next(v, six), read_previous(w, six),
         chase(&x, six), ping_pong(&a, &b, six));
}
