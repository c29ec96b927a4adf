// The count of `snprintf` bounds what it writes, and not its format.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: 13 11

#include <stdio.h>

__attribute__((noinline)) static int measure(char conversion, long value) {
  char format[] = "value=%l?";
  format[8] = conversion;
  return snprintf(NULL, 0, format, value);
}

int main(void) {
  printf("%d %d\n", measure('d', 1000000), measure('x', 1000000));
}
