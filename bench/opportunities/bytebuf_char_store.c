// Opportunity: each byte stored through b->data forces b->data, b->len and
// b->cap to be reloaded and b->len stored. Needs: the byte array and the header
// are different allocations; then hoisting and promotion of b->len.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 8192, vReps = 400;
struct buf {
  unsigned char *data;
  size_t len, cap;
};

static void put(struct buf *b, unsigned char c) {
  if (b->len < b->cap)
    b->data[b->len++] = c;
}

static NOINLINE void kernel(struct buf *b, const unsigned char *s, int n) {
#ifdef IDEAL
  struct buf local = *b, *home = b;
  b = &local;
#endif
  for (int i = 0; i < n; i++) {
    unsigned char c = s[i];
    if (c == '"' || c == '\\')
      put(b, '\\');
    put(b, c);
  }
#ifdef IDEAL
  home->len = local.len;
#endif
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  struct buf *b = malloc(sizeof *b);
  unsigned char *s = malloc(n);
  if (!b || !s || !(b->data = malloc(2 * n)))
    abort();
  b->cap = 2 * n;
  for (int i = 0; i < n; i++)
    s[i] = 32 + ((i * 2654435761u) >> 16) % 95;
  for (int r = 0; r < reps; r++) {
    b->len = 0;
    kernel(b, s, n);
    sum = sum * 31 + b->len + b->data[r % b->len];
  }
  printf("%u\n", sum);
  free(b->data);
  free(b);
  free(s);
  return 0;
}
