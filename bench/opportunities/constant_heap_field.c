// Opportunity: the only values ever stored to channels and verbose are 3 and 0,
// yet the kernel loads and branches on them. Needs: interprocedural constant
// propagation through heap fields; the inner loop then unrolls and the logging
// goes.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 4096, vReps = 250;
struct format {
  int channels, verbose, width;
};

static NOINLINE struct format *format_new(int width) {
  struct format *f = malloc(sizeof *f);
  if (!f)
    abort();
  f->channels = 3;
  f->verbose = 0;
  f->width = width;
  return f;
}

#ifdef IDEAL
#define CHANNELS(f) 3
#define VERBOSE(f) 0
#else
#define CHANNELS(f) ((f)->channels)
#define VERBOSE(f) ((f)->verbose)
#endif

static NOINLINE unsigned kernel(const struct format *f,
                                const unsigned char *px) {
  unsigned acc = 0;
  for (int i = 0; i < f->width; i++) {
    unsigned s = 0;
    for (int c = 0; c < CHANNELS(f); c++)
      s += px[i * CHANNELS(f) + c];
    if (VERBOSE(f))
      printf("pixel %d: %u\n", i, s);
    acc = acc * 3 + s / CHANNELS(f);
  }
  return acc;
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  struct format *f = format_new(n);
  unsigned char *px = malloc(3 * n);
  if (!px)
    abort();
  for (int i = 0; i < 3 * n; i++)
    px[i] = i * 7;
  for (int r = 0; r < reps; r++) {
    px[r % n] = r;
    sum = sum * 31 + kernel(f, px);
  }
  printf("%u\n", sum);
  free(f);
  free(px);
  return 0;
}
