// RUN: %check-same-behavior -fno-strict-aliasing
// RUN: %check-rewrites

// Hazard: one object is seen as structs of other layouts and through a union,
// so that a field of one covers two of another, or half of a pointer.
#include <stdio.h>
#include <stdlib.h>
#define NI __attribute__((noinline))
struct narrow {
  int a, b, *p;
};
struct wide {
  long both;
  int *q;
};
union either {
  struct {
    int *first, *second;
  } pair;
  int *array[2];
  unsigned char bytes[16];
};
static volatile int one = 1;
static _Alignas(256) int block[64];
NI static void widen(struct wide *w, int *q) {
  w->both = 0x700000006;
  w->q = q;
}
NI static void round_down(union either *u) { u->bytes[0] = 0; }
NI static void set(int *p, int value) { *p = value; }

// Safe: the wide field covers only the two before the pointer.
NI static void widen_numbers(struct wide *w) { w->both = 0x700000006; }
static int not_covered(struct narrow *n, int *p) {
  n->p = p;
  widen_numbers((struct wide *)n);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int *kept = n->p;
  return *kept + n->b;
}

int main(void) {
  printf("%d\n", not_covered(&(struct narrow){0}, &(int){one}));

  int x = 1, y = 2;
  struct narrow *n = malloc(sizeof *n);
  *n = (struct narrow){1, 2, &x};
  widen((struct wide *)n, &y);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  set(n->p, 20);
  printf("%d %d %d %d\n", n->a, n->b, x, y);

  union either u = {{&x, &y}}, v = {{&block[9], &y}};
  set(u.array[one], 30);
  block[0] = 4;
  round_down(&v);
  set(v.pair.first, 40);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d %d\n", x, y, block[0]);
  free(n);
}
