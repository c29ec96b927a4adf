// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: only some globals never change: one is written through a pointer in
// another's initializer, one by a library, and constants are read at other
// offsets and widths than they were written.
#include <stdio.h>
#include <string.h>
static int untouched = 3, reached = 4, scanned = 5;
static struct {
  char tag;
  int *target;
  double real;
  short list[3];
} const table[] = {{'a', &reached, -0.0, {1, 2, 3}}, {'b', NULL, 1.5, {0}}};
static const char text[] = "abcdefgh";
static const union {
  float f[2];
  unsigned u[2];
  unsigned long long whole;
} pun = {{1.0f, -2.0f}};
int main(void) {
  // SAFE-DAG: line [[@LINE+1]]: Constant
  *table[0].target = 40;
  sscanf("50", "%d", &scanned);
  unsigned word;
  // SAFE-DAG: line [[@LINE+1]]: Constant
  memcpy(&word, text + 3, sizeof word);
  // SAFE-DAG: line [[@LINE+1]]: Constant
  int same = untouched;
  // UNSAFE-NOT: line [[@LINE+1]]: Constant
  int by_table = reached, by_library = scanned;
  printf("%d %d %d %g %d %d %d %x %x %llx\n", same, by_table, by_library,
         table[0].real, table[0].list[2], table[1].list[1],
         table[1].target == NULL, word, pun.u[1], pun.whole);
}
