// RUN: %front-end %s | opt -passes='loop(loop-rotate),simplifycfg' | mem-opt --mem-optimize --emit-llvm | FileCheck %s

// A field that the loop may not read is hoisted if another is sure to be read,
// and the object is known to hold both.

#include <stdlib.h>

void outside(void *);
struct triple {
  long first, second, third;
};

#define SUM(NAME, FIELD, SIZE, THEN)                                           \
  static long NAME##_sum(struct triple *p, int n) {                            \
    long sum = 0;                                                              \
    do {                                                                       \
      sum += p->second;                                                        \
      if (sum & 1)                                                             \
        sum *= p->FIELD;                                                       \
    } while (--n);                                                             \
    return sum;                                                                \
  }                                                                            \
  long NAME(int n) {                                                           \
    struct triple *p = malloc(SIZE);                                           \
    p->second = p->FIELD = n;                                                  \
    THEN;                                                                      \
    return NAME##_sum(p, n);                                                   \
  }

// CHECK-LABEL: define internal i64 @known_size_sum(
// CHECK-COUNT-2: load
// CHECK:         phi
SUM(known_size, third, sizeof *p, 0)

// CHECK-LABEL: define internal i64 @earlier_field_sum(
// CHECK-COUNT-2: load
// CHECK:         phi
SUM(earlier_field, first, n, 0)

// CHECK-LABEL: define internal i64 @not_later_field_sum(
// CHECK:         phi
// CHECK:         load
// CHECK:         ret
SUM(not_later_field, third, n, 0)

// CHECK-LABEL: define internal i64 @not_escaped_sum(
// CHECK:         phi
// CHECK:         load
SUM(not_escaped, first, sizeof *p, outside(p))
