// Opportunity: a heap stack is reloaded after each call of libc or of a helper.
// Needs: only its own functions reach it; then its header stays in registers.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 12000, vReps = 40;
struct stack {
  size_t *items;
  size_t depth, room;
};
static unsigned digest;

static NOINLINE struct stack *stack_new(void) {
  struct stack *s = calloc(1, sizeof *s);
  if (!s)
    abort();
  return s;
}

static NOINLINE void stack_grow(struct stack *s) {
  s->room = s->room ? 2 * s->room : 8;
  s->items = realloc(s->items, s->room * sizeof *s->items);
  if (!s->items)
    abort();
}

static NOINLINE void stack_free(struct stack *s) {
  free(s->items);
  free(s);
}

static NOINLINE void visit(size_t node) { digest = digest * 31 + node; }

static inline void push(struct stack *s, size_t node) {
  if (s->depth == s->room)
    stack_grow(s);
  s->items[s->depth++] = node;
}

// Walks the implicit tree in which node k has the children 4k+1 to 4k+4.
static NOINLINE void walk(size_t nodes) {
  struct stack *s = stack_new();
  push(s, 0);
#ifdef IDEAL
  size_t *items = s->items, depth = s->depth, room = s->room;
  while (depth > 0) {
    size_t node = items[--depth];
    if (node == 4095)
      printf("at %zu: %u\n", node, digest);
    visit(node);
    for (size_t c = 4 * node + 1; c <= 4 * node + 4 && c < nodes; c++) {
      if (depth == room) {
        stack_grow(s);
        items = s->items, room = s->room;
      }
      items[depth++] = c;
    }
  }
#else
  while (s->depth > 0) {
    size_t node = s->items[--s->depth];
    if (node == 4095)
      printf("at %zu: %u\n", node, digest);
    visit(node);
    for (size_t c = 4 * node + 1; c <= 4 * node + 4 && c < nodes; c++)
      push(s, c);
  }
#endif
  stack_free(s);
}

int main(void) {
  int n = vN, reps = vReps;
  for (int r = 0; r < reps; r++)
    walk(n + r);
  printf("%u\n", digest);
  return 0;
}
