// Opportunity: a tree calls its comparison through a pointer, and scales keys
// by a field, though each only ever has one value. Needs: constant fields, of
// which one is a function, in objects that a recursion makes.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 1023, vReps = 500;
struct node {
  struct node *child[2];
  int (*after)(int, int);
  int key, scale;
};

static NOINLINE int greater(int a, int b) { return a > b; }

static NOINLINE struct node *build(int low, int high) {
  if (low > high)
    return NULL;
  struct node *n = malloc(sizeof *n);
  if (!n)
    abort();
  n->key = (low + high) / 2;
  n->scale = 4;
  n->after = greater;
  n->child[0] = build(low, n->key - 1);
  n->child[1] = build(n->key + 1, high);
  return n;
}

static NOINLINE int kernel(const struct node *n, int key) {
  int depth = 0;
  for (; n; depth++)
#ifdef IDEAL
    n = n->child[greater(key, n->key * 4)];
#else
    n = n->child[n->after(key, n->key * n->scale)];
#endif
  return depth;
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  struct node *root = build(1, n - 100);
  for (int r = 0; r < reps; r++)
    for (int i = 0; i < n; i++)
      sum = sum * 3 + kernel(root, 4 * i + r);
  printf("%u\n", sum);
}
