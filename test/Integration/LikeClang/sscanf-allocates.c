// The conversion %ms calls the program's own malloc.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: hello 1

#include <stdio.h>
void *__libc_malloc(size_t);
static long calls;
void *malloc(size_t size) {
  calls++;
  return __libc_malloc(size);
}
int main(void) {
  char *word;
  calls = 0;
  sscanf("hello", "%ms", &word);
  printf("%s %d\n", word, calls > 0);
}
