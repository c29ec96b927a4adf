// An element of a C vector is read after it was removed.
// RUN: mem-cc -O2 %remarks %s -o %t 2>&1 | FileCheck %s
// RUN: %t | grep 9998
// CHECK: not lifted: an element's address is kept while the element moves

#include <memopt/collections.h>

MEMOPT_VECTOR(Numbers, long)

int main(int argc, char **argv) {
  Numbers numbers = {0};
  for (long i = 0; i < 5000L * argc; ++i)
    Numbers_push_back(&numbers, 2 * i);
  long *last = Numbers_back(&numbers);
  Numbers_resize(&numbers, 1);
  printf("%ld\n", *last);
  Numbers_destroy(&numbers);
}
