// Sets that would grow with the program are cut off. That costs only precision.

// RUN: %front-end %s -o %t.bc
// RUN: mem-opt %t.bc --mem-print-points-to=cross-check --mem-optimize -o /dev/null \
// RUN:   --remarks-filter-analyse=mem-points-to 2>&1 >/dev/null | FileCheck %s --implicit-check-not="'few"
// RUN: mem-opt %t.bc --mem-print-mod-ref -o /dev/null | FileCheck %s --check-prefix=MODREF
// RUN: %check-same-behavior

#include <stdio.h>

// clang-format off
#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define HUNDRED(F, n) TEN(F, n##0) TEN(F, n##1) TEN(F, n##2) TEN(F, n##3) TEN(F, n##4) TEN(F, n##5) TEN(F, n##6) TEN(F, n##7) TEN(F, n##8) TEN(F, n##9)
#define THREE_HUNDRED(F, n) HUNDRED(F, n##0) HUNDRED(F, n##1) HUNDRED(F, n##2)
#define DECLARE(name) static int name;
#define ADDRESS(name) &name,
#define RESET(name) name = value;
// clang-format on

// CHECK: 'many000' escapes: its address {{.*}}is one of over 256 that one pointer may hold
THREE_HUNDRED(DECLARE, many)
HUNDRED(DECLARE, few)
static int *manyTable[] = {THREE_HUNDRED(ADDRESS, many)};
static int *fewTable[] = {HUNDRED(ADDRESS, few)};

THREE_HUNDRED(DECLARE, first)
THREE_HUNDRED(DECLARE, second)

// MODREF-DAG: function @resetFirst: reads {} writes {{.*}}first000
__attribute__((noinline)) static void resetFirst(int value) {
  THREE_HUNDRED(RESET, first)
}

// MODREF-DAG: function @resetBoth: reads {} writes {escaped external "shared"}
__attribute__((noinline)) static void resetBoth(int value) {
  resetFirst(value);
  THREE_HUNDRED(RESET, second)
}

int main(int count, char **words) {
  many001 = few01 = first007 = second299 = 1;
  *manyTable[count] = 2;
  *fewTable[count] = 3;
  resetBoth(count + 3);
  printf("%d %d %d %d\n", many001, few01, first007, second299);
  return 0;
}
