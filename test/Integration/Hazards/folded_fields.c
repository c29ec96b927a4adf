// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: one field stands for the same bytes of each element. An access of an
// element's size that straddles two elements does not read what was stored.
#include <stdio.h>
#include <stdlib.h>
#define NI __attribute__((noinline))
typedef unsigned __attribute__((may_alias, aligned(1))) any_word;
typedef unsigned short __attribute__((may_alias)) any_half;
static volatile long one = 1, count = 8;
NI static void fill(unsigned *words, unsigned long length) {
#pragma clang loop vectorize(disable) unroll(disable)
  for (unsigned long i = 0; i < length; ++i)
    words[i] = 0x11223344;
}
NI static unsigned low_half(unsigned *words, unsigned index) {
  return *(any_half *)&words[index];
}
NI static unsigned straddle(unsigned *words, unsigned index) {
  // UNSAFE-NOT: line [[@LINE+1]]: Constant
  return *(any_word *)((char *)&words[index] + 2);
}

// Safe: the load is of one whole element.
static unsigned whole_element(unsigned index) {
  unsigned long length = count;
  unsigned words[8];
  for (unsigned long i = 0; i < length; ++i)
    words[i] = 0x11223344;
  unsigned half = *(any_half *)&words[index];
  // SAFE-DAG: line [[@LINE+1]]: Constant
  unsigned word = words[index];
  return word + half;
}

int main(void) {
  printf("%x\n", whole_element(one));

  unsigned *words = malloc(count * sizeof *words);
  fill(words, count);
  printf("%x %x\n", low_half(words, one), straddle(words, one));
  free(words);
  return 0;
}
