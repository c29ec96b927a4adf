// Calls keep their effects when a set of callees, or of the fields that one
// touches, is cut off.

// RUN: %front-end %s -o %t.bc
// RUN: mem-opt %t.bc --mem-print-mod-ref -o /dev/null | FileCheck %s
// RUN: mem-opt %t.bc --mem-print-points-to=cross-check --mem-optimize=whole-program=true \
// RUN:   --emit-llvm -o %t.ll > /dev/null
// RUN: clang -w %t.ll -o %t && %t | FileCheck %s --check-prefix=OUTPUT

#include <stdio.h>

#define TEN(F, n)                                                              \
  F(n##0)                                                                      \
  F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define FIFTY(F, n)                                                            \
  TEN(F, n##0) TEN(F, n##1) TEN(F, n##2) TEN(F, n##3) TEN(F, n##4)
#define MANY(F, n)                                                             \
  FIFTY(F, n##0)                                                               \
  FIFTY(F, n##1) FIFTY(F, n##2) FIFTY(F, n##3) FIFTY(F, n##4) TEN(F, n##50)
#define DECLARE(name) static int name;
#define RESET(name) name = value;
#define ADD(name) +name
#define DEFINE(name)                                                           \
  static int *name(int **slot) {                                               \
    ++calls;                                                                   \
    ++**slot;                                                                  \
    return *slot;                                                              \
  }
#define ADDRESS(name) name,

static int calls;
MANY(DEFINE, step)
static int *(*steps[])(int **) = {MANY(ADDRESS, step)};

MANY(DECLARE, first)
MANY(DECLARE, second)

// CHECK-DAG: function @sum: reads {escaped external "shared"} writes {}
__attribute__((noinline)) static int sum(void) {
  return MANY(ADD, first) MANY(ADD, second);
}

// CHECK-DAG: function @reset: reads {} writes {escaped external "shared"}
__attribute__((noinline)) static void reset(int value) {
  MANY(RESET, first)
  MANY(RESET, second)
}

int main(int count, char **words) {
  // OUTPUT: 11 21 30
  int local = 10, *pointer = &local;
  calls = 20;
  int *same = steps[count](&pointer);
  int before = local;
  *same = 30;
  printf("%d %d %d\n", before, calls, local);

  // A call that only reads sees each store, and one that only writes spares
  // other variables.
  // OUTPUT: 520 521 1560 7
  calls = 7;
  reset(count);
  int total = 0;
  for (int i = 0; i < 3 * count; ++i) {
    first000 = i;
    total += sum();
  }
  first000 = 1;
  int one = sum();
  first000 = 2;
  int other = sum();
  reset(0);
  printf("%d %d %d %d\n", one, other, total + first000, calls);
}
