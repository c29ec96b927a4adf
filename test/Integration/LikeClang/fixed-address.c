// A constant that is stored through a union may be an address.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: 42

#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#define ADDRESS 0x70000000
#define NOINLINE __attribute__((noinline))
union port {
  uintptr_t number;
  int *pointer;
};
static union port port;
static int dummy;
NOINLINE static void use_dummy(void) { port.pointer = &dummy; }
NOINLINE static void use_device(void) { port.number = ADDRESS; }
NOINLINE static int poke(int *device) {
  *device = 1;
  *port.pointer = 42;
  return *device;
}
int main(void) {
  int *device = mmap((void *)ADDRESS, 4096, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  if (device == MAP_FAILED)
    return 1;
  use_dummy();
  use_device();
  printf("%d\n", poke(device));
}
