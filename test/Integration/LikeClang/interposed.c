// A shared library's call of its own function may run the program's.
// RUN: %with-each-compiler '$CC -O2 -fPIC -shared -DPART2 $SRC -o libb.so && $CC -O2 $SRC ./libb.so && ./a.out'
// CHECK: 99

#include <stdio.h>
int get_limit(void);
#ifdef PART2
__attribute__((noinline)) void configure(int *limit) { *limit = 10; }
int get_limit(void) {
  int limit;
  configure(&limit);
  return limit;
}
#else
void configure(int *limit) { *limit = 99; }
int main(void) { printf("%d\n", get_limit()); }
#endif
