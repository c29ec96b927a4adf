// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: accesses of different widths and offsets overlap. A narrow store
// neither kills nor replaces a wide one, a straddling store changes two fields,
// and same-size forwarding must keep the bits.
#include <stdint.h>
#include <stdio.h>
#define NI __attribute__((noinline))
struct __attribute__((packed)) skewed {
  uint8_t pad[3];
  uint16_t mid;
};
union cell {
  uint64_t q;
  uint32_t d[2];
  uint16_t w[4];
  uint8_t b[8];
  float f;
  struct skewed s;
};
static volatile uint64_t seed = 0x1122334455667788;
static volatile int three = 3;
NI static uint64_t narrow_after_wide(union cell *c) {
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  c->q = seed;
  c->b[0] = 0xaa;
  c->w[2] = 0xbbcc;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  return c->q;
}
NI static uint32_t straddle(union cell *c) {
  c->d[0] = 1;
  c->d[1] = 2;
  c->s.mid = 0xeeff;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  return c->d[0] ^ c->d[1];
}
NI static unsigned inner(union cell *c) {
  // SAFE-DAG: line [[@LINE+1]]: Unread by mem-eliminate-dead-stores
  c->q = seed;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  unsigned r = c->w[1];
  c->q = 0;
  return r;
}
NI static uint32_t bits(union cell *c) {
  c->f = 1.5f;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return c->d[0];
}
NI static uint64_t in_loop(union cell *c, int n) {
  c->q = 0;
  for (int i = 0; i < n; i++) {
    c->q += 0x0101;
    c->b[1] *= 3;
  }
  return c->q;
}
int main(void) {
  union cell c;
  printf("%llx\n", (unsigned long long)narrow_after_wide(&c));
  printf("%x\n", straddle(&c));
  printf("%x\n", inner(&c));
  printf("%x\n", bits(&c));
  printf("%llx\n", (unsigned long long)in_loop(&c, three));
}
