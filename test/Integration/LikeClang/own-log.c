// A function with the name of libm's, but another prototype, is the program's.
// RUN: %with-each-compiler '$CC -w -O2 -DPART2 -c $SRC -o b.o && $CC -w -O2 $SRC b.o && ./a.out'
// CHECK: 1

#include <stdio.h>
extern long lines;
void log(int level);
#ifdef PART2
long lines;
void log(int level) { lines += level > 0; }
#else
int main(void) {
  lines = 0;
  log(1);
  printf("%ld\n", lines);
}
#endif
