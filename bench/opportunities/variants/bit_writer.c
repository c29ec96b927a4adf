// Opportunity: a bit writer's state is loaded and stored for each code, since a
// byte store or the rare flush may change it. Needs: promotion with conditional
// stores, and write-back round a cold call.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 8192, vReps = 300;
struct writer {
  unsigned long bits;
  unsigned count, used, digest;
  unsigned char *block;
};

static NOINLINE void flush(struct writer *w) {
  w->digest = w->digest * 31 + w->block[w->used - 1] + w->count + w->bits;
  w->used = 0;
}

static NOINLINE void kernel(struct writer *w, const unsigned char *in, int n) {
#ifdef IDEAL
  struct writer local = *w, *home = w;
  w = &local;
#endif
  for (int i = 0; i < n; i++) {
    w->bits = w->bits << 7 | (in[i] & 127);
    w->count += 7;
    if (w->count >= 8) {
      w->count -= 8;
      w->block[w->used++] = w->bits >> w->count;
      if (w->used == 1024) {
#ifdef IDEAL
        *home = local;
        flush(home);
        local = *home;
#else
        flush(w);
#endif
      }
    }
  }
#ifdef IDEAL
  *home = local;
#endif
}

int main(void) {
  int n = vN, reps = vReps;
  struct writer *w = calloc(1, sizeof *w);
  unsigned char *in = malloc(n);
  if (!w || !in || !(w->block = malloc(1024)))
    abort();
  for (int i = 0; i < n; i++)
    in[i] = i * 37 >> 2;
  for (int r = 0; r < reps; r++)
    kernel(w, in, n);
  printf("%u %u\n", w->digest, w->used);
}
