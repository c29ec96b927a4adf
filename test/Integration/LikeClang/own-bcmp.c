// ISO C does not reserve the name bcmp.
// RUN: %with-each-compiler '$CC -std=c17 -O2 -DPART2 -c $SRC -o b.o && $CC -std=c17 -O2 $SRC b.o && ./a.out'
// CHECK: 1 0

#include <stdio.h>
struct big {
  long digit[4];
};
int bcmp(struct big *a, struct big *b, int digits);
#ifdef PART2
int bcmp(struct big *a, struct big *b, int digits) {
  return a->digit[digits - 1] > b->digit[digits - 1];
}
#else
int main(void) {
  struct big a, b;
  for (int i = 0; i < 4; i++)
    a.digit[i] = 7 + i, b.digit[i] = 2 * i;
  int greater = bcmp(&a, &b, 4);
  a.digit[3] = 0;
  printf("%d %d\n", greater, bcmp(&a, &b, 4));
}
#endif
