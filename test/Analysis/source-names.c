// With debug info, the label of an object says what the source calls it.
// RUN: clang -g -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o - \
// RUN:   | opt -passes=sroa | mem-opt --convert-llvm-to-mem | FileCheck %s

#include <stdlib.h>

void keep(int *);

// CHECK-LABEL: @on_stack(
// CHECK: mem.entry {{.*}}stack "on_stack.0 (counts)"
int on_stack(int i) {
  int counts[8] = {0};
  counts[i] = 1;
  return counts[i / 2];
}

// CHECK-LABEL: @on_heap(
// CHECK: mem.entry {{.*}}heap "on_heap.0 (*cells, line [[@LINE+2]])"
int on_heap(int i) {
  int *cells = calloc(8, sizeof(int));
  int *copy = cells;
  copy[i] = 1;
  return cells[i / 2];
}
