// A memset through a volatile function pointer wipes a key before it is freed.
// RUN: %with-each-compiler '$CC -O2 -DPART2 -c $SRC -o b.o && $CC -O2 -flto $SRC b.o -Wl,--wrap=free && ./a.out'
// CHECK: wiped

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
void get_key(char *key);
#ifdef PART2
void get_key(char *key) { strcpy(key, "secret"); }
void __wrap_free(char *block) { puts(*block ? "key left behind" : "wiped"); }
#else
static void *(*const volatile wipe)(void *, int, size_t) = memset;
int main(void) {
  char *key = malloc(1024);
  get_key(key);
  wipe(key, 0, 1024);
  free(key);
}
#endif
