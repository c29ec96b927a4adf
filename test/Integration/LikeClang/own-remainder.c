/* Only C99 reserves the name remainder.
RUN: %with-each-compiler '$CC -std=c89 -O2 -DPART2 -c $SRC -o b.o && $CC -std=c89 -O2 $SRC b.o && ./a.out'
CHECK: 3 2
*/

#include <stdio.h>
extern long quotient;
long remainder(long a, long b);
#ifdef PART2
long quotient;
long remainder(long a, long b) {
  quotient = a / b;
  return a % b;
}
#else
int main(void) {
  long rest;
  quotient = 0;
  rest = remainder(17, 5);
  printf("%ld %ld\n", quotient, rest);
  return 0;
}
#endif
