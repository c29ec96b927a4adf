// RUN: mem-cc -O2 -S -emit-llvm -fno-unroll-loops %s -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: mem-cc -Os -S -emit-llvm %s -o - | FileCheck %s --check-prefix=SMALL

// Each version of the loop runs.
// RUN: mem-cc -O2 %s -o %t && %t | FileCheck %s --check-prefix=STOCK
// RUN: clang -O2 -DCOUNTER -c %s -o %t.o
// RUN: mem-cc -O2 %s %t.o -o %t && %t | FileCheck %s --check-prefix=COUNTED
// STOCK: sum 5050, 200, 5; frees 0
// COUNTED: sum 5050, 200, 5; frees 101

#include <stdio.h>
#include <stdlib.h>

extern int frees;

#ifdef COUNTER
// NOLINTNEXTLINE(bugprone-reserved-identifier)
void __libc_free(void *);
void free(void *p) {
  frees++;
  __libc_free(p);
}
#else
int frees;
static volatile int rounds = 100;

__attribute__((noinline)) static int bump(int *p) { return ++*p; }
__attribute__((noinline)) static int twice(int *p) { return *p *= 2; }

// One version passes the slot itself, and the other a block of the heap.
// CHECK-LABEL: @inLoop(
// CHECK:         [[SLOT:%.*]] = alloca [4 x i8]
// CHECK-DAG:     call {{.*}} @bump(ptr {{.*}}[[SLOT]])
// CHECK-DAG:     [[BLOCK:%.*]] = {{.*}}call {{.*}} @malloc(
// CHECK-DAG:     call {{.*}} @bump(ptr {{.*}}[[BLOCK]])
// SMALL-LABEL: @inLoop(
// SMALL:         @bump(
// SMALL-NOT:     @bump(
// SMALL:       {{^}}}
__attribute__((noinline)) int inLoop(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int *p = malloc(sizeof *p);
    *p = i;
    sum += bump(p);
    free(p);
  }
  return sum;
}

// The allocator is tested before the loop, which is left as it is.
// CHECK-LABEL: @beforeLoop(
// CHECK:         @__libc_free
// CHECK:         @bump(
// CHECK-NOT:     @bump(
// CHECK:       {{^}}}
__attribute__((noinline)) int beforeLoop(int n, int doubles) {
  int *p = malloc(sizeof *p);
  *p = 0;
  for (int i = 0; i < n; i++) {
    bump(p);
    if (doubles)
      twice(p);
  }
  int result = *p;
  free(p);
  return result;
}

// So is the loop of a function with no slot.
// CHECK-LABEL: @noSlot(
// CHECK:         @bump(
// CHECK-NOT:     @bump(
// CHECK:       {{^}}}
__attribute__((noinline)) int noSlot(int *p, int n, int doubles) {
  for (int i = 0; i < n; i++) {
    bump(p);
    if (doubles)
      twice(p);
  }
  return *p;
}

int main(void) {
  int before = frees, cell = 0;
  int first = inLoop(rounds), second = beforeLoop(2 * rounds, 0);
  int third = noSlot(&cell, 5, 0);
  printf("sum %d, %d, %d; frees %d\n", first, second, third, frees - before);
}
#endif
