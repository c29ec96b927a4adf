// A pointer moves to another block by the distance between the two.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: b

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
struct buffer {
  char *start, *cursor;
};
NOINLINE static char *grow(struct buffer *b) {
  char *bigger = memcpy(malloc(64), b->start, 16);
  b->cursor += bigger - b->start;
  free(b->start);
  return b->start = bigger;
}
int main(void) {
  struct buffer b;
  b.cursor = b.start = calloc(16, 1);
  char *bigger = grow(&b);
  bigger[0] = 'a';
  *b.cursor = 'b';
  printf("%c\n", bigger[0]);
}
