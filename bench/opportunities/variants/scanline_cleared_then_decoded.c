// Opportunity: a new scanline is cleared, then either overwritten by one of two
// decoders or freed on an error.
// Needs: each decoder writes all of [0, width) and reads none of it; then the
// clearing loop is dead on each path.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vWidth = 1024, vReps = 6000;
enum { GRAY, GRADIENT };

static NOINLINE void decode_gray(unsigned *line, const unsigned *source,
                                 int width) {
  for (int x = 0; x < width; x++)
    line[x] = 0xff000000u | (source[x] & 255) << 8;
}

static NOINLINE void decode_gradient(unsigned *line, unsigned color,
                                     unsigned step, int width) {
  for (int x = 0; x < width; x++, color += step)
    line[x] = color;
}

static NOINLINE unsigned *read_scanline(int encoding, const unsigned *source,
                                        int width) {
  unsigned *line = malloc(width * sizeof *line);
  if (!line)
    abort();
#ifndef IDEAL
  for (int x = 0; x < width; x++)
    line[x] = 0xff000000u; // Opaque black.
#endif
  switch (encoding) {
  case GRAY:
    decode_gray(line, source, width);
    return line;
  case GRADIENT:
    decode_gradient(line, source[0], source[1], width);
    return line;
  default:
    free(line);
    return NULL;
  }
}

int main(void) {
  int width = vWidth, reps = vReps;
  unsigned sum = 0, *source = malloc((width + 64) * sizeof *source);
  if (!source)
    abort();
  for (int i = 0; i < width + 64; i++)
    source[i] = i * 2246822519u >> 7;
  for (int r = 0; r < reps; r++) {
    unsigned *line =
        read_scanline(r % 41 == 40 ? 9 : r & 1, source + r % 64, width);
    sum = sum * 31 + (line ? line[r % width] ^ line[width - 1] : 1);
    free(line);
  }
  printf("%u\n", sum);
  free(source);
  return 0;
}
