// Blocks that move to the stack along a chain of calls fit a small thread
// stack.
// RUN: %with-each-compiler '$CC -O2 -pthread $SRC && ./a.out'
// CHECK: 0

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
static int f0(int n) { return n; }
#define F(a, b)                                                                \
  __attribute__((noinline)) static int a(int n) {                              \
    int *t = malloc(512), *u = malloc(512);                                    \
    for (int i = 0; i < 128; i++)                                              \
      t[i] = i ^ n, u[i] = i + n;                                              \
    int r = b(t[n & 127]);                                                     \
    r = t[u[r & 127] & 127];                                                   \
    free(t);                                                                   \
    free(u);                                                                   \
    return r;                                                                  \
  }
// clang-format off
F(f1,f0) F(f2,f1) F(f3,f2) F(f4,f3) F(f5,f4) F(f6,f5) F(f7,f6) F(f8,f7) F(f9,f8) F(f10,f9)
F(f11,f10) F(f12,f11) F(f13,f12) F(f14,f13) F(f15,f14) F(f16,f15)
    // clang-format on
    static void *run(void *p) {
  return (void *)(long)f16((long)p);
}
int main(int c, char **v) {
  pthread_attr_t a;
  pthread_t t;
  void *r;
  pthread_attr_init(&a);
  pthread_attr_setstacksize(&a, 16384);
  pthread_create(&t, &a, run, (void *)(long)c);
  pthread_join(t, &r);
  printf("%ld\n", (long)r);
}
