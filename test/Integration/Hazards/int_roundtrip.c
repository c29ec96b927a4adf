// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: addresses carried as integers: through a call, in a static
// initializer, split in halves, with a tag in the low bits, and xor-ed together
// in a linked list.
#include <stdint.h>
#include <stdio.h>
#define NI __attribute__((noinline))
static volatile unsigned tag = 3;
static int g;
static uintptr_t g_addr = (uintptr_t)&g;
NI static void poke(uintptr_t a, int v) { *(int *)a = v; }
NI static void split(int *p, uint32_t *h) {
  h[0] = (uint32_t)(uintptr_t)p;
  h[1] = (uint32_t)((uint64_t)(uintptr_t)p >> 32);
}
NI static int *join(const uint32_t *h) {
  return (int *)(uintptr_t)((uint64_t)h[1] << 32 | h[0]);
}
NI static void *add_tag(int *p) { return (void *)((uintptr_t)p | tag); }
NI static int *strip_tag(void *p) {
  return (int *)((uintptr_t)p & ~(uintptr_t)3);
}
struct node {
  uintptr_t link;
  int value;
};
static volatile int delta = 100;
NI static void add_all(struct node *n, int d) {
  uintptr_t prev = 0;
  while (n) {
    n->value += d;
    uintptr_t next = n->link ^ prev;
    prev = (uintptr_t)n;
    n = (struct node *)next;
  }
}
NI static void xor_list(void) {
  struct node a, b, c;
  a.link = (uintptr_t)&b;
  b.link = (uintptr_t)&a ^ (uintptr_t)&c;
  c.link = (uintptr_t)&b;
  a.value = 1;
  b.value = 2;
  c.value = 3;
  add_all(&a, delta);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d %d\n", a.value, b.value, c.value);
}

// Safe: only the address of another local becomes a number.
NI static void poke_other(uintptr_t a) { *(int *)a = 2; }
static int never_a_number(int *own, int v) {
  int other = 1;
  *own = v;
  poke_other((uintptr_t)&other);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = *own;
  return kept + other;
}

int main(void) {
  printf("%d\n", never_a_number(&(int){0}, 3));

  int a, b, c;
  uint32_t h[2];
  a = 1;
  poke((uintptr_t)&a, 2);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int r1 = a;
  g = 3;
  *(int *)g_addr = 4;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int r2 = g;
  split(&b, h);
  int *pb = join(h);
  b = 5;
  *pb = 6;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int r3 = b;
  int *pc = strip_tag(add_tag(&c));
  c = 7;
  int r4 = *pc;
  c = 8;
  printf("%d %d %d %d %d\n", r1, r2, r3, r4, c);
  xor_list();
}
