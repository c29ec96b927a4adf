// The checker works beside a program's own libc functions, resolvers and
// stacks.
// RUN: mem-cc -w -fmem-instrument %s -o %t && %t | FileCheck %s
// RUN: not --crash %t miss 2>&1 | FileCheck %s --check-prefix=MISS
// RUN: mem-cc -w -O2 -fmem-instrument -fuse-ld=lld %s -o %t
// RUN: %t | FileCheck %s

#include <stddef.h>
#include <ucontext.h>

int printf(const char *, ...);
char *strdup(const char *);

static volatile int own_calls;
int gettid(void) { return ++own_calls; }
int mmap(void) { return ++own_calls; }
int dprintf(void) { return ++own_calls; }
int syscall(void) { return ++own_calls; }
int write(void) { return ++own_calls; }
size_t strlen(const char *text) {
  const volatile char *end = text;
  while (*end)
    ++end;
  return end - text;
}
void *memset(void *to, int byte, size_t size) {
  for (volatile char *each = to; size; --size)
    *each++ = byte;
  return to;
}

static int one(void) { return 1; }
static volatile int resolved;
__attribute__((noinline)) static void note(void) { resolved = 1; }
static void *resolve(void) {
  note();
  return one;
}
int chosen(void) __attribute__((ifunc("resolve")));

static volatile char arena[1 << 15];
static ucontext_t first, second;
static void suspend(void) {
  volatile int small[3], large[1000];
  small[0] = large[0] = 1;
  swapcontext(&second, &first);
}
static int reuse_stack(void) {
  getcontext(&second);
  second.uc_stack = (stack_t){.ss_sp = (void *)arena, .ss_size = sizeof arena};
  makecontext(&second, suspend, 0);
  swapcontext(&first, &second);
  for (size_t i = sizeof arena; i; i -= 4)
    arena[i - 1] = 7;
  return arena[sizeof arena - 1];
}

static const int constant = 1;

int main(int argc, char **argv) {
  // MISS: error: mem-instrument: the store in 'main' writes escaped global "constant"
  if (argc > 1)
    *(volatile int *)&constant = 2;
  volatile char zeros[1000] = {0};
  char *volatile text = strdup("abc");
  // CHECK: 0 1 7 0
  printf("%d %d %d %d\n", text[3] + zeros[999], chosen(), reuse_stack(),
         own_calls);
}
