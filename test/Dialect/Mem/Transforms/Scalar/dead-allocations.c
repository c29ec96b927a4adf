// RUN: %front-end %s | mem-opt --convert-llvm-to-mem --mem-eliminate-dead-allocations --convert-mem-to-llvm --emit-llvm | FileCheck %s

#include <stdlib.h>
#include <string.h>

void outside(void *);

// CHECK-LABEL: @only_written(
// CHECK-NEXT:    ret void
void only_written(char *from, long i) {
  char slot[8], *block = malloc(i);
  slot[i] = 1;
  memcpy(block + 1, from, i);
  free(block);
}

// CHECK-LABEL: @held_by_a_dead_one(
// CHECK-NEXT:    ret void
void held_by_a_dead_one(void) {
  void *inner = malloc(8), **outer = malloc(8);
  *outer = inner;
}

// CHECK-LABEL: @tested_for_null(
// CHECK-NEXT:    ret i32 1
int tested_for_null(void) { return calloc(4, 4) != NULL; }

// CHECK-LABEL: @not_tested_if_it_may_fail(
// CHECK:         @malloc
// CHECK:         @calloc
// CHECK:         @aligned_alloc
int not_tested_if_it_may_fail(size_t n) {
  return (malloc(n) != NULL) + (calloc(1ul << 40, 1ul << 40) != NULL) +
         (aligned_alloc(n, 8) != NULL);
}

// CHECK-LABEL: @not_compared_with_another(
// CHECK:         @malloc
int not_compared_with_another(void *p) { return malloc(8) == p; }

// CHECK-LABEL: @not_read(
// CHECK:         alloca
int not_read(long i) {
  int slot[8];
  slot[0] = 1;
  return slot[i];
}

// CHECK-LABEL: @not_copied_from(
// CHECK:         @calloc
void not_copied_from(void *to) { memcpy(to, calloc(1, 8), 8); }

// CHECK-LABEL: @not_stored_or_passed(
// CHECK-COUNT-2: @malloc
void not_stored_or_passed(void **to) {
  *to = malloc(8);
  outside(malloc(8));
}

// CHECK-LABEL: @not_volatile(
// CHECK:         @malloc
void not_volatile(void) { *(volatile int *)malloc(4) = 1; }
