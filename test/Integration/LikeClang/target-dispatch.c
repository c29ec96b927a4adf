// A direct call of an always_inline function with other target features would
// crash the back end.
// RUN: %with-each-compiler '$CC -O2 -flto $SRC && ./a.out'
// CHECK: 1

#include <immintrin.h>
#include <stdio.h>
__attribute__((always_inline, target("avx2"))) static inline int
fast(short *p) {
  __m256i v = _mm256_loadu_si256((__m256i *)p);
  return _mm256_movemask_epi8(_mm256_mulhrs_epi16(v, v)) != 0;
}
static int plain(short *p) { return p[0] > 2048; }
static int (*kernel)(short *);
short data[16];
__attribute__((noinline)) static void choose(void) {
  kernel = __builtin_cpu_supports("avx2") ? fast : plain;
}
int main(int argc, char **argv) {
  data[0] = 2500 * argc;
  choose();
  printf("%d\n", kernel(data));
}
