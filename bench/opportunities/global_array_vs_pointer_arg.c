// Opportunity: a biquad's static coefficient and delay arrays are reloaded and
// stored per sample because out[] might point into them. Needs: the globals'
// addresses reach only load_preset(), never kernel's arguments; then hoisting
// and promotion.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 4096, vReps = 500, vPreset = 3;
static float coef[5], delay[2];

static NOINLINE void load_preset(float *dst, int count, int preset) {
  for (int i = 0; i < count; i++)
    dst[i] = 0.25f / (float)(preset + i);
}

static NOINLINE void kernel(float *out, const float *in, int n) {
#ifdef IDEAL
  float c[5] = {coef[0], coef[1], coef[2], coef[3], coef[4]},
        d[2] = {delay[0], delay[1]};
#else
  float *c = coef, *d = delay;
#endif
  for (int i = 0; i < n; i++) {
    float x = in[i], y = c[0] * x + d[0];
    d[0] = c[1] * x - c[3] * y + d[1];
    d[1] = c[2] * x - c[4] * y;
    out[i] = y;
  }
#ifdef IDEAL
  delay[0] = d[0];
  delay[1] = d[1];
#endif
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  float *in = malloc(n * sizeof *in), *out = malloc(n * sizeof *out);
  if (!in || !out)
    abort();
  load_preset(coef, 5, vPreset);
  load_preset(delay, 2, vPreset);
  for (int i = 0; i < n; i++)
    in[i] = (float)((i * 2654435761u) >> 22);
  for (int r = 0; r < reps; r++) {
    kernel(out, in, n);
    sum = sum * 31 + (unsigned)(int)out[r % n];
  }
  printf("%u\n", sum);
  free(in);
  free(out);
  return 0;
}
