#define _GNU_SOURCE
#include <stdio.h>
void note_written(int);
static ssize_t count(void *cookie, const char *bytes, size_t n) {
  note_written(n);
  return n;
}
FILE *open_counting(void) {
  FILE *stream =
      fopencookie(NULL, "w", (cookie_io_functions_t){.write = count});
  setvbuf(stream, NULL, _IONBF, 0);
  return stream;
}
