// RUN: %check-same-behavior

// Hazard: one SSA value is another address in each iteration, so a store is
// neither killed by the next iteration's nor disjoint from its neighbour's
// load; restrict holds for one call only.
#include <stdio.h>
#define NI __attribute__((noinline))
static volatile int six = 6;
NI int kill_next(int *v, int n) {
  for (int i = 0;; i++) {
    v[i] = 0;
    if (i == n)
      return v[1];
    v[i] = i + 1;
  }
}
NI int read_previous(int *v, int n) {
  int sum = 0;
  for (int *p = v + 1; p < v + n; p++) {
    *p = 1;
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
int main(void) {
  int v[8] = {0}, w[8] = {2}, a = 0, b = 0;
  struct node x, y = {&x, 7};
  x = (struct node){&y, 5};
  printf("%d %d %d %d\n", kill_next(v, six), read_previous(w, six),
         chase(&x, six), ping_pong(&a, &b, six));
}
