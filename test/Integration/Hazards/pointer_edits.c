// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a pointer in memory moves to another field without a store of a
// pointer: by atomic arithmetic, or when some of its bytes are overwritten.
#include <stdio.h>
#include <string.h>
#define NI __attribute__((noinline))
static _Alignas(1024) char first[1024], second[1024], third[1024];
static char *added = first, *cleared = second + 300, *mixed = third + 0x101;
static _Alignas(1024) char fourth[1024], fifth[1024];
static char *counted = fourth + 300, *padded = fifth + 300;
static volatile int one = 1;
static char *donor = third + 0x202;
NI static void add(void) { __atomic_fetch_add(&added, 8, __ATOMIC_RELAXED); }
NI static void clear(void) { memset(&cleared, 0, 1); }
NI static void mix(void) { memcpy(&mixed, &donor, 1); }
NI static void count(void) { memset(&counted, 0, one); }
NI static void pad(void) { strncpy((char *)&padded, "", 1); }
#define PROBE(name, pointer, byte)                                             \
  NI static int name(void) {                                                   \
    byte = 1;                                                                  \
    *pointer = 2;                                                              \
    return byte;                                                               \
  }
// UNSAFE-NOT: line [[@LINE+1]]: Forwarded
PROBE(after_add, added, first[8])
// UNSAFE-NOT: line [[@LINE+1]]: Forwarded
PROBE(after_clear, cleared, second[256])
// UNSAFE-NOT: line [[@LINE+1]]: Forwarded
PROBE(after_mix, mixed, third[0x102])
// UNSAFE-NOT: line [[@LINE+1]]: Forwarded
PROBE(after_count, counted, fourth[256])
// UNSAFE-NOT: line [[@LINE+1]]: Forwarded
PROBE(after_pad, padded, fifth[256])

// Safe: the whole pointer is overwritten, with one to another field.
static char sixth[1024], *replaced = sixth, *successor = sixth + 300;
NI static void replace(void) { memcpy(&replaced, &successor, sizeof replaced); }
// SAFE-DAG: line [[@LINE+1]]: Forwarded
PROBE(after_replace, replaced, sixth[8])

int main(void) {
  replace();
  int kept = after_replace();
  printf("%d %d\n", kept, sixth[300]);

  add();
  clear();
  mix();
  printf("%d %d %d\n", after_add(), after_clear(), after_mix());
  count();
  pad();
  printf("%d %d\n", after_count(), after_pad());
  return 0;
}
