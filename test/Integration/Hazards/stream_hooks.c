// RUN: %check-same-behavior %S/Inputs/stream_hooks.ext.c
// RUN: %check-rewrites

// Hazard: fprintf runs a stream's own write function, in another file, which
// calls back into this one.
#include <stdio.h>
FILE *open_counting(void);
static int written, scale;
void note_written(int n) { written += n * scale; }

// Safe: no write function can reach this local.
static int out_of_reach(int *own, int v) {
  *own = v;
  fprintf(stdout, "%d\n", 1234);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return *own;
}

int main(void) {
  printf("%d\n", out_of_reach(&(int){0}, 3));

  FILE *stream = open_counting();
  written = 1;
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  scale = 10;
  fprintf(stream, "%d", 1234);
  scale = 0;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d\n", written);
}
