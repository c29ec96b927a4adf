// Outside code for the tests. Some of its declarations there are lies.
#include <setjmp.h>
#include <stdlib.h>
long same(long number) { return number; }
int pure_call(void (*function)(void)) {
  function();
  return 1;
}
static jmp_buf out;
void jump_out(void) { longjmp(out, 1); }
// Its buffer lies over the frames that the jump has abandoned, and leaves them
// as they were.
__attribute__((noinline)) static int lend(int (*fill)(char *, int)) {
  char buffer[8192];
  return fill(buffer, sizeof buffer);
}
int catch_then_lend(void (*jumps)(int), int (*fill)(char *, int)) {
  if (!setjmp(out))
    jumps(20);
  return lend(fill);
}
void *swap_block(void *block, size_t size) {
  free(block);
  return malloc(size);
}
