// RUN: %check-same-behavior %S/Inputs/stream_hooks.ext.c

// Hazard: fprintf runs a stream's own write function, in another file, which
// calls back into this one.
#include <stdio.h>
FILE *open_counting(void);
static int written, scale;
void note_written(int n) { written += n * scale; }
int main(void) {
  FILE *stream = open_counting();
  written = 1;
  scale = 10;
  fprintf(stream, "%d", 1234);
  scale = 0;
  printf("%d\n", written);
}
