// A malloc that the linker wraps may fail, so its block cannot move to the
// stack.
// RUN: %with-each-compiler '$CC -O2 -DPART2 -c $SRC -o b.o && $CC -O2 $SRC b.o -Wl,--wrap=malloc && ./a.out'
// CHECK: out of memory

#include <stdio.h>
#include <stdlib.h>
#ifdef PART2
void *__wrap_malloc(size_t size) { return NULL; }
#else
int main(int argc, char **argv) {
  char *text = malloc(32);
  if (!text)
    return puts("out of memory") < 0;
  snprintf(text, 32, "%d arguments", argc);
  puts(text);
  free(text);
}
#endif
