// A loop changes an index, though the same expression also follows the loop.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: {{^}}63{{$}}

#include <stdio.h>
#include <string.h>
volatile unsigned long seq, on = 1, last = 5;
static __attribute__((noinline)) void init(void *a) { memset(a, on, 64 * 32); }
__attribute__((noinline)) int f(void) {
  char a[64][32], b[64];
  int s = 0;
  unsigned long k;
  init(a);
  memset(b, 0, 64);
  b[seq] = 1;
  do {
    k = seq++;
    if (on) {
      unsigned long t = k % 50;
      s += a[t][3];
      memset(a[t + 1], s + 1, 32);
    }
  } while (k != last);
  return s + b[k % 50];
}
int main(void) { printf("%d\n", f()); }
