// Opportunity: a block is cleared, and then one of two decoders fills it.
// Needs: each decoder surely writes all 64 samples unread; then the fill goes.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 1500, vReps = 60;
enum { BLOCK = 64 };

static NOINLINE void decode_flat(int *out, int level) {
  for (int i = 0; i < BLOCK; i++)
    out[i] = level;
}

static NOINLINE void decode_slope(int *out, int level, int slope) {
  for (int i = 0; i < BLOCK; i++)
    out[i] = level + slope * i;
}

static NOINLINE void decode_block(int *out, unsigned code) {
#ifndef IDEAL
  memset(out, 0, BLOCK * sizeof *out);
#endif
  int level = code >> 22, slope = (int)(code >> 8 & 3) - 1;
  if (slope == 0)
    decode_flat(out, level);
  else
    decode_slope(out, level, slope);
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0, *codes = malloc(n * sizeof *codes);
  int *window = malloc(4 * BLOCK * sizeof *window);
  if (!codes || !window)
    abort();
  for (int i = 0; i < n; i++)
    codes[i] = i * 2654435761u;
  for (int r = 0; r < reps; r++)
    for (int i = 0; i < n; i++) {
      int *block = window + i % 4 * BLOCK;
      decode_block(block, codes[i] + r * 40503u);
      sum = sum * 31 + block[sum % BLOCK];
    }
  printf("%u\n", sum);
  free(window);
  free(codes);
  return 0;
}
