// A memset through a volatile function pointer wipes a key on the stack.
// RUN: %with-each-compiler '$CC -O2 -DPART2 -c $SRC -o b.o && $CC -O2 $SRC b.o && ./a.out'
// CHECK: wiped

#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <ucontext.h>
void get_key(volatile char *key);
#ifdef PART2
void get_key(volatile char *key) {
  for (int i = 0; i < 16; i++)
    key[i] = 'A' + i;
}
#else
static void *(*const volatile wipe)(void *, int, size_t) = memset;
static void sign(void) {
  char key[16];
  get_key(key);
  wipe(key, 0, sizeof key);
}
int main(void) {
  static char stack[1 << 16];
  ucontext_t here, there;
  getcontext(&there);
  there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  there.uc_link = &here;
  makecontext(&there, sign, 0);
  swapcontext(&here, &there);
  puts(memmem(stack, sizeof stack, "EFGH", 4) ? "key left behind" : "wiped");
}
#endif
