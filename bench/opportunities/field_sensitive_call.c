// Opportunity: mix() writes only s->hash, yet the caller reloads s->src, s->end
// and s->salt and stores s->pos around each call. Needs: mod/ref per field of
// ONE allocation; allocation-site partitions alone cannot do it.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 4096, vReps = 700;
struct scanner {
  const unsigned *src;
  size_t pos, end;
  unsigned salt, hash;
};

static NOINLINE void mix(struct scanner *s, unsigned word) {
  s->hash = s->hash * 33 + word;
}

static NOINLINE void kernel(struct scanner *s) {
#ifdef IDEAL
  size_t pos = s->pos, end = s->end;
  if (pos >= end)
    return;
  const unsigned *src = s->src;
  unsigned salt = s->salt;
  while (pos < end)
    mix(s, src[pos++] ^ salt);
  s->pos = pos;
#else
  while (s->pos < s->end)
    mix(s, s->src[s->pos++] ^ s->salt);
#endif
}

int main(void) {
  int n = vN, reps = vReps;
  struct scanner *s = calloc(1, sizeof *s);
  unsigned *src = malloc(n * sizeof *src);
  if (!s || !src)
    abort();
  for (int i = 0; i < n; i++)
    src[i] = i * 2654435761u;
  s->src = src;
  for (int r = 0; r < reps; r++) {
    s->pos = r % 5;
    s->end = n;
    s->salt = r;
    kernel(s);
  }
  printf("%u %zu\n", s->hash, s->pos);
  free(s);
  free(src);
  return 0;
}
