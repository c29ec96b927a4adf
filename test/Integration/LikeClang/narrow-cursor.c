// A table of few keys has small cursors, so a program may keep them in an `int`
// or less.
// RUN: clang -O2 -I%root/runtime/include %s -o %t && %t | FileCheck %s
// RUN: mem-cc -O2 %s -o %t && %t | FileCheck %s
// CHECK: 15 15 15

#include <memopt/collections.h>
#include <stdio.h>

MEMOPT_MAP(Wide, long, long)
MEMOPT_MAP(Narrow, unsigned char, long)
static volatile int one = 1;

static long scattered(long stride) {
  Wide table = {0};
  for (long i = 1; i <= 5; i++)
    Wide_insert(&table, i * stride, i);
  long sum = 0;
  for (int at = (int)Wide_first(&table); at != -1;
       at = (int)Wide_next(&table, at))
    sum += *Wide_value(&table, at);
  Wide_destroy(&table);
  return sum;
}

// The cursors of a dense table are its keys, and these do not fit a `signed
// char`.
static long high(int rounds) {
  Narrow table = {0};
  for (int i = 0; i < 5 * rounds; i++)
    Narrow_insert(&table, 200 + i % 5, 1 + i % 5);
  long sum = 0;
  for (signed char at = (signed char)Narrow_first(&table); at != -1;
       at = (signed char)Narrow_next(&table, at))
    sum += *Narrow_value(&table, at);
  Narrow_destroy(&table);
  return sum;
}

int main(void) {
  printf("%ld %ld %ld\n", scattered(one), scattered(1000003L * one),
         high(1000 * one));
}
