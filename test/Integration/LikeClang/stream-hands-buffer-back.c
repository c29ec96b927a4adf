// A stream's function in another file hands the buffer of fwrite back to this
// one.
// RUN: %with-each-compiler '$CC -O2 -DPART2 -c $SRC -o b.o && $CC -O2 $SRC b.o && ./a.out'
// CHECK: -9

#ifdef PART2
#define _GNU_SOURCE
#include <stdio.h>
void sink(const char *);
static ssize_t w(void *c, const char *p, size_t n) {
  sink(p);
  return n;
}
FILE *open_sink(void) {
  FILE *f = fopencookie(0, "w", (cookie_io_functions_t){.write = w});
  setvbuf(f, 0, _IONBF, 0);
  return f;
}
#else
#include <stdio.h>
FILE *open_sink(void);
static char line[16] = "abc";
static int seen;
void sink(const char *p) {
  int before = p[0];
  line[0] = 'X';
  seen = p[0] - before;
}
int main(void) {
  FILE *f = open_sink();
  fwrite(line, 1, 3, f);
  printf("%d\n", seen);
}
#endif
